#include "passes/infer/given.h"

#include <inttypes.h>

#include "passes/infer/handles.h"

/* A value was bound before the dtype of its tensor was inferred. */
static oc_element as_dtype(oc_element element, oc_dtype dtype) {
  bool wants_integer = oc_dtype_about(dtype)->integer;
  if (!wants_integer || element.kind != OC_REAL) return element;
  oc_element converted;
  oc_fill_value(&converted, dtype, &(opcost_tensor){.value_count = 1, .reals = &element.real});
  return converted;
}

void oc_give_value(oc_tensor *draft, int64_t *dims, oc_pool *pool,
                   const oc_input_binding *binding) {
  oc_guard *guard = pool->arena->guard;
  int64_t count = (int64_t)binding->value.count;
  if (draft->rank == OC_UNKNOWN_RANK) {
    draft->rank = count == 1 ? 0 : 1;
    dims[0] = count;
  }
  if (draft->rank == 1 && dims[0] < 0) dims[0] = count;
  const oc_tensor *shaped = oc_tensor_intern(pool, draft);
  if (!shaped->known || shaped->elements != count)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT,
            "input '%s' is %s, which a value of length %" PRId64 " does not fit", binding->name,
            oc_tensor_to_text(shaped).text, count);
  oc_element *value = OC_NEW(pool->arena, oc_element, binding->value.count + 1);
  for (size_t i = 0; i < binding->value.count; i++)
    value[i] = as_dtype(binding->value.items[i], draft->dtype);
  draft->value = value;
  draft->value_count = (uint32_t)count;
}

static _Noreturn void refuse_shape(oc_pool *pool, const oc_tensor *tensor, const oc_tensor *given,
                                   const char *name) {
  oc_fail(pool->arena->guard, OPCOST_ERROR_ARGUMENT,
          "the op that makes '%s' gives %s, so it cannot be %s", name,
          oc_tensor_to_text(tensor).text, oc_tensor_to_text(given).text);
}

const oc_tensor *oc_given_tensor(oc_pool *pool, const oc_tensor *tensor,
                                 const oc_input_binding *binding, bool replaces) {
  if (oc_binds_variable(tensor, binding)) return oc_bound_handle(pool, tensor, binding);
  int64_t dims[OC_MAX_RANK];
  oc_tensor draft = *tensor;
  draft.dims = dims;
  for (int i = 0; i < OC_MAX_RANK; i++)
    dims[i] = i < tensor->rank ? tensor->dims[i] : OC_UNKNOWN_DIM;
  if (binding->rank != OC_UNKNOWN_RANK) {
    oc_tensor given = {.dtype = tensor->dtype, .rank = binding->rank, .dims = binding->dims};
    bool agrees = !oc_shapes_disagree(tensor, &given);
    if (!agrees && !replaces) refuse_shape(pool, tensor, &given, binding->name);
    if (!agrees) draft.value = NULL;
    draft.rank = binding->rank;
    for (int i = 0; i < binding->rank; i++)
      if (binding->dims[i] >= 0) dims[i] = binding->dims[i];
  }
  if (!binding->has_value) return oc_tensor_assume(pool, &draft, tensor->assumed);
  oc_give_value(&draft, dims, pool, binding);
  return oc_tensor_assume(pool, &draft, NULL);
}
