/* The shapes in an onnxruntime profile, which settle the dims that nothing else does. */
#ifndef OC_PROFILED_H
#define OC_PROFILED_H

#include "passes/infer/inference.h"

/* Binds the named dims that are still open. It comes after oc_bind_sizes(). A profile that was made
 * with other input shapes than the caller's settles nothing. */
void oc_use_profile(oc_inference *inference);

/* NULL, or the shape of an input of the model, by its node. */
const oc_profiled_shape *oc_profiled_input(const oc_inference *inference, uint32_t node);

/* The tensor with the profile's dims, if it has that output with a shape that agrees. */
const oc_tensor *oc_profiled_output(const oc_inference *inference, const oc_shape_query *query,
                                    uint32_t port, const oc_tensor *tensor);

#endif
