/* Dims that a caller binds to formulas of other dims, as in total = past + 1. */
#ifndef OC_DIM_FORMULAS_H
#define OC_DIM_FORMULAS_H

#include "passes/bindings.h"

/* Fails if the text is no formula, or has a name that is not among the model's dims. */
void oc_bind_dim_formula(oc_bindings *bindings, const char *name, const char *formula);

/* NULL if the dim is not bound to one. */
const char *oc_dim_formula(const oc_bindings *bindings, const char *name);

/* Whether any of the formulas has the dim in it. */
bool oc_dim_formulas_need(const oc_bindings *bindings, const char *name);

/* Adds to `sizes`, by name, each dim whose formula can be worked out from them. */
void oc_apply_dim_formulas(oc_map *sizes, const oc_bindings *bindings);

/* Fails unless every formula has given its dim a size, and `sizes` has that one. */
void oc_check_dim_formulas(const oc_map *sizes, const oc_bindings *bindings);

#endif
