/* A dim's name read as a formula, as exporters write them: "past_length + 1", "floor(height/2)". */
#ifndef OC_FORMULA_H
#define OC_FORMULA_H

#include "base/map.h"

/* `sizes` has the dims that are bound, by name. False unless the text is a formula of whole numbers
 * and those dims whose value is a possible size. */
bool oc_evaluate_dim(int64_t *out, const char *text, const oc_map *sizes);

#endif
