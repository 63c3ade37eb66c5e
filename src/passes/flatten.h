/* From inferred graphs to one flat plan. */
#ifndef OC_FLATTEN_H
#define OC_FLATTEN_H

#include "passes/infer/inference.h"

/* Infers the program's shapes and fills `plan`, which starts with nothing but its arena. */
void oc_flatten(oc_plan *plan, oc_inference *inference);

#endif
