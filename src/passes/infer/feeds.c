#include "passes/infer/feeds.h"

#include <string.h>

#include "passes/infer/declared.h"
#include "passes/infer/given.h"
#include "passes/infer/handles.h"
#include "passes/infer/profiled.h"
#include "passes/infer/sizes.h"

static const oc_node *main_node(const oc_inference *inference, uint32_t index) {
  return &inference->bindings->program->main->nodes.items[index];
}

static void note_unbound(oc_inference *inference, uint32_t node, const char *name, int axis) {
  opcost_unbound_dim dim = {main_node(inference, node)->name, name, axis};
  *OC_PUSH(inference->context->pool->arena, inference->unbound) = dim;
}

/* The input as declared and bound. `dims` is room for its dims. */
static oc_tensor bound_draft(int64_t *dims, const oc_inference *inference, uint32_t node) {
  const oc_declared *declared = main_node(inference, node)->declared;
  const oc_input_binding *binding = oc_binding_of(inference->bindings, node);
  oc_tensor draft = *oc_with_declared(inference, inference->unknown, declared, OC_TRUST_GAPS);
  if (binding && binding->rank != OC_UNKNOWN_RANK) {
    draft.rank = binding->rank;
    draft.dims = binding->dims;
  }
  const oc_profiled_shape *profiled = oc_profiled_input(inference, node);
  if (profiled) {
    draft.rank = profiled->rank;
    draft.dims = profiled->dims;
  }
  for (int i = 0; i < draft.rank; i++) dims[i] = draft.dims[i];
  draft.dims = dims;
  if (binding && binding->has_value) oc_give_value(&draft, dims, inference->context->pool, binding);
  return draft;
}

static int64_t variable_for(oc_variables *variables, oc_map *named, const char *name) {
  if (!name) return oc_new_variable(variables);
  oc_entry *entry = oc_map_put(named, name, strlen(name), NULL);
  if (!entry->number) entry->number = oc_new_variable(variables);
  return entry->number;
}

const oc_tensor *oc_fed_tensor(oc_inference *inference, oc_variables *variables, oc_map *named,
                               uint32_t node) {
  oc_pool *pool = inference->context->pool;
  int64_t dims[OC_MAX_RANK] = {0};
  oc_tensor draft = bound_draft(dims, inference, node);
  const oc_input_binding *binding = oc_binding_of(inference->bindings, node);
  if (oc_binds_variable(&draft, binding))
    return oc_resolve(variables, oc_bound_handle(pool, &draft, binding));
  bool has_size = oc_dtype_about(draft.dtype)->bits > 0;
  if (draft.rank == OC_UNKNOWN_RANK && has_size)
    note_unbound(inference, node, NULL, OC_UNKNOWN_RANK);
  for (int i = 0; i < draft.rank; i++) {
    if (dims[i] >= 0) continue;
    const char *name = oc_dim_name(main_node(inference, node)->declared, i);
    dims[i] = variable_for(variables, named, name);
    note_unbound(inference, node, name, i);
  }
  const oc_tensor *tensor = oc_resolve(variables, oc_tensor_intern(pool, &draft));
  if (!tensor->open || !inference->context->policy.sizing.assume_dims) return tensor;
  return oc_tensor_assume_ones(pool, tensor);
}
