/* Variables that a model takes as inputs, as a tf.function takes the handles of those it uses. */
#ifndef OC_VARIABLE_INPUTS_H
#define OC_VARIABLE_INPUTS_H

#include "passes/infer/inference.h"

/* Adds each to the plan's `weights`, or to the inference's `unbound` if its shape is not known. */
void oc_list_variable_inputs(oc_plan *plan, oc_inference *inference);

#endif
