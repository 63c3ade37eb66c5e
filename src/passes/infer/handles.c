#include "passes/infer/handles.h"

bool oc_binds_variable(const oc_tensor *tensor, const oc_input_binding *binding) {
  return tensor->dtype == OC_RESOURCE && binding && binding->rank != OC_UNKNOWN_RANK;
}

const oc_tensor *oc_bound_handle(oc_pool *pool, const oc_tensor *handle,
                                 const oc_input_binding *binding) {
  oc_tensor draft = {.dtype = OC_UNKNOWN, .rank = binding->rank, .dims = binding->dims};
  if (handle->held_count) draft.dtype = handle->held[0]->dtype;
  const oc_tensor *variable = oc_tensor_intern(pool, &draft);
  oc_tensor bound = {.dtype = OC_RESOURCE, .held = &variable, .held_count = 1};
  return oc_tensor_intern(pool, &bound);
}
