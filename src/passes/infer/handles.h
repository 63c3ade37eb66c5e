/* A shape that is given for a variable's handle is the shape of the variable. */
#ifndef OC_HANDLES_H
#define OC_HANDLES_H

#include "passes/bindings.h"

/* `binding` may be NULL. */
bool oc_binds_variable(const oc_tensor *tensor, const oc_input_binding *binding);

/* The handle, holding a variable of the binding's shape. */
const oc_tensor *oc_bound_handle(oc_pool *pool, const oc_tensor *handle,
                                 const oc_input_binding *binding);

#endif
