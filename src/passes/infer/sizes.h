/* The sizes of named dims. */
#ifndef OC_SIZES_H
#define OC_SIZES_H

#include "passes/infer/inference.h"

/* Fills the inference's `sizes` from its bindings, and sets `contradicted`. */
void oc_bind_sizes(oc_inference *inference);

/* NULL if that dim has no name. `declared` may be NULL. */
const char *oc_dim_name(const oc_declared *declared, int axis);

#endif
