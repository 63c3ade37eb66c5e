/* The tensors and attributes of the C API, to and from the core's. */
#ifndef OC_HOST_VALUES_H
#define OC_HOST_VALUES_H

#include "graph/graph.h"

/* Each checks what the host gives, and copies it. */
const oc_tensor *oc_tensor_from_host(oc_pool *pool, const opcost_tensor *given);
/* The same, but not interned: it points to the host's dims. */
const oc_tensor *oc_borrow_tensor(oc_arena *arena, const opcost_tensor *given);
const oc_attr *oc_attrs_from_host(oc_pool *pool, oc_arena *scratch, const opcost_op *op);
void oc_check_op(oc_guard *guard, const opcost_op *op);

/* With no name. Its value is there if all of it is known. */
opcost_tensor oc_tensor_for_host(oc_arena *arena, const oc_tensor *tensor);
/* Leaves out those that the API has no kind for, such as graphs. */
void oc_attrs_for_host(opcost_op *out, oc_arena *arena, const oc_attr *table);

#endif
