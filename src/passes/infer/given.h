/* What the caller says of a tensor that is no input of the model. */
#ifndef OC_GIVEN_H
#define OC_GIVEN_H

#include "passes/bindings.h"

/* A value settles the shape of a scalar or a list, and must fit any other. `dims` is the draft's
 * dims, with room for any rank. */
void oc_give_value(oc_tensor *draft, int64_t *dims, oc_pool *pool, const oc_input_binding *binding);

/* The tensor with the binding's shape and value. Unless `replaces` is set, those must agree with
 * all that is known of its shape. */
const oc_tensor *oc_given_tensor(oc_pool *pool, const oc_tensor *tensor,
                                 const oc_input_binding *binding, bool replaces);

#endif
