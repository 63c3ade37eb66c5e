/* Tensors as the file declares them and the caller binds them. */
#include <inttypes.h>
#include <string.h>

#include "passes/infer/formula.h"
#include "passes/infer/inference.h"

static const char *name_of_dim(const oc_declared *declared, int axis) {
  bool named = declared && declared->tensor && declared->dim_names && axis < declared->tensor->rank;
  return named ? declared->dim_names[axis] : NULL;
}

static void note_size(oc_inference *inference, const char *name, int64_t size) {
  bool added = false;
  oc_entry *entry = oc_map_put(&inference->sizes, name, strlen(name), &added);
  if (added)
    entry->number = size;
  else if (entry->number != size)
    inference->contradicted = true;
}

/* An input's dim that is not bound, and whose name is a formula of those that are. */
static void derive_sizes(oc_inference *inference) {
  const oc_map *dims = &inference->bindings->dims;
  for (size_t i = 0; i < dims->entries.count; i++) {
    const char *name = dims->entries.items[i]->key;
    int64_t size = 0;
    bool bound = oc_map_find(&inference->sizes, name, strlen(name));
    bool numeral =
        strspn(name, "0123456789") == strlen(name); /* a label, as some converters write */
    if (!bound && !numeral && oc_evaluate_dim(&size, name, &inference->sizes))
      note_size(inference, name, size);
  }
}

void oc_bind_sizes(oc_inference *inference) {
  const oc_bindings *bindings = inference->bindings;
  for (size_t i = 0; i < bindings->dims.entries.count; i++) {
    const oc_entry *dim = bindings->dims.entries.items[i];
    if (dim->number >= 0) note_size(inference, dim->key, dim->number);
  }
  for (size_t i = 0; i < bindings->inputs.entries.count; i++) {
    const oc_input_binding *input = bindings->inputs.entries.items[i]->pointer;
    const oc_declared *declared =
        input ? bindings->program->main->nodes.items[input->node].declared : NULL;
    for (int d = 0; declared && declared->tensor && d < input->rank && d < declared->tensor->rank;
         d++) {
      const char *name = name_of_dim(declared, d);
      int64_t fixed = declared->tensor->dims[d];
      if (name && input->dims[d] >= 0) note_size(inference, name, input->dims[d]);
      inference->contradicted |= fixed >= 0 && fixed != input->dims[d];
    }
  }
  derive_sizes(inference);
}

static int64_t declared_dim(const oc_inference *inference, const oc_declared *declared, int axis) {
  const char *name = name_of_dim(declared, axis);
  const oc_entry *size = name ? oc_map_find(&inference->sizes, name, strlen(name)) : NULL;
  if (size) return size->number;
  return declared->tensor->dims[axis] < 0 ? OC_UNKNOWN_DIM : declared->tensor->dims[axis];
}

const oc_tensor *oc_with_declared(const oc_inference *inference, const oc_tensor *tensor,
                                  const oc_declared *declared) {
  if (!declared || !declared->tensor || tensor->absent) return tensor;
  const oc_tensor *file = declared->tensor;
  /* Where every output is typed, the types are the program, and inference only adds to them. */
  bool binding = inference->bindings->program->typed && !inference->contradicted;
  if (!binding && tensor->known && tensor->dtype != OC_UNKNOWN) return tensor;
  oc_tensor draft = *tensor;
  int64_t dims[OC_MAX_RANK];
  if (tensor->dtype == OC_UNKNOWN || (binding && file->dtype != OC_UNKNOWN))
    draft.dtype = file->dtype;
  if (!tensor->held_count) draft.held = file->held, draft.held_count = file->held_count;
  if (!tensor->value && tensor->rank == OC_UNKNOWN_RANK)
    draft.value = file->value, draft.value_count = file->value_count;
  bool same_rank = tensor->rank == file->rank;
  if (same_rank || tensor->rank == OC_UNKNOWN_RANK || (binding && file->rank != OC_UNKNOWN_RANK)) {
    for (int i = 0; i < file->rank; i++) {
      int64_t own = same_rank ? tensor->dims[i] : OC_UNKNOWN_DIM;
      int64_t theirs = declared_dim(inference, declared, i);
      dims[i] = own == OC_UNKNOWN_DIM || (binding && theirs >= 0) ? theirs : own;
    }
    draft.rank = file->rank;
    draft.dims = dims;
  }
  oc_pool *pool = inference->context->pool;
  const oc_tensor *filled = oc_tensor_intern(pool, &draft);
  return filled->assumed ? oc_tensor_assume(pool, filled, filled->assumed) : filled;
}

static void note_unbound(oc_inference *inference, uint32_t node, const char *name, int axis) {
  const char *input = inference->bindings->program->main->nodes.items[node].name;
  *OC_PUSH(inference->context->pool->arena, inference->unbound) =
      (opcost_unbound_dim){input, name, axis};
}

/* A value settles the shape of a scalar or a list, and must fit any other. */
static void apply_value(oc_tensor *draft, int64_t *dims, const oc_inference *inference,
                        const oc_input_binding *binding) {
  oc_pool *pool = inference->context->pool;
  int64_t count = (int64_t)binding->value.count;
  if (draft->rank == OC_UNKNOWN_RANK) draft->rank = count != 1, dims[0] = count;
  if (draft->rank == 1 && dims[0] < 0) dims[0] = count;
  const oc_tensor *shaped = oc_tensor_intern(pool, draft);
  if (!shaped->known || shaped->elements != count)
    oc_fail(pool->arena->guard, OPCOST_ERROR_ARGUMENT,
            "input '%s' is %s, which a value of length %" PRId64 " does not fit",
            inference->bindings->program->main->nodes.items[binding->node].name,
            oc_tensor_to_text(shaped).text, count);
  draft->value = binding->value.items;
  draft->value_count = (uint32_t)count;
}

static int64_t variable_for(oc_variables *variables, oc_map *named, const char *name) {
  if (!name) return oc_new_variable(variables);
  oc_entry *entry = oc_map_put(named, name, strlen(name), NULL);
  if (!entry->number) entry->number = oc_new_variable(variables);
  return entry->number;
}

static int64_t one(void *context, int64_t dim) {
  (void)context, (void)dim;
  return 1;
}

const oc_tensor *oc_fed_tensor(oc_inference *inference, oc_variables *variables, oc_map *named,
                               uint32_t node) {
  oc_pool *pool = inference->context->pool;
  const oc_declared *declared = inference->bindings->program->main->nodes.items[node].declared;
  const oc_input_binding *binding = oc_binding_of(inference->bindings, node);
  oc_tensor draft = *oc_with_declared(inference, inference->unknown, declared);
  int64_t dims[OC_MAX_RANK] = {0};
  bool shaped = binding && binding->rank != OC_UNKNOWN_RANK;
  if (shaped) draft.rank = binding->rank;
  for (int i = 0; i < draft.rank; i++) dims[i] = shaped ? binding->dims[i] : draft.dims[i];
  draft.dims = dims;
  if (binding && binding->has_value) apply_value(&draft, dims, inference, binding);

  if (draft.rank == OC_UNKNOWN_RANK && oc_dtype_about(draft.dtype)->bits)
    note_unbound(inference, node, NULL, OC_UNKNOWN_RANK);
  for (int i = 0; i < draft.rank; i++) {
    if (dims[i] >= 0) continue;
    dims[i] = variable_for(variables, named, name_of_dim(declared, i));
    note_unbound(inference, node, name_of_dim(declared, i), i);
  }
  const oc_tensor *tensor = oc_resolve(variables, oc_tensor_intern(pool, &draft));
  if (!tensor->open || !inference->context->policy.sizing.assume_dims) return tensor;
  return oc_tensor_assume(pool, tensor, oc_tensor_map_dims(pool, tensor, one, NULL));
}
