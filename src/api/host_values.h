/* The tensors and attributes of the C API, to and from the core's. */
#ifndef OC_HOST_VALUES_H
#define OC_HOST_VALUES_H

#include "graph/graph.h"

/* Each checks what the host gives, and copies it. */
const oc_tensor *oc_tensor_from_host(oc_pool *pool, const opcost_tensor *given);
const oc_attr *oc_attrs_from_host(oc_pool *pool, oc_arena *scratch, const opcost_op *op);
void oc_check_op(oc_guard *guard, const opcost_op *op);

/* The dtypes that a host has named lately, by the addresses of those names. Start one zeroed. */
typedef struct oc_recent_dtypes {
  uint8_t by_address[128];
} oc_recent_dtypes;

/* These check too, but what they give is not interned, and points to the host's arrays. */
void oc_borrow_tensors(const oc_tensor **out, oc_arena *arena, oc_recent_dtypes *recent,
                       const opcost_tensor *given, size_t count);
const oc_attr *oc_borrow_attrs(oc_pool *pool, oc_arena *arena, const opcost_op *op);

/* With no name. Its value is there if all of it is known. */
opcost_tensor oc_tensor_for_host(oc_arena *arena, const oc_tensor *tensor);
/* Leaves out those that the API has no kind for, such as graphs. */
void oc_attrs_for_host(opcost_op *out, oc_arena *arena, const oc_attr *table);

#endif
