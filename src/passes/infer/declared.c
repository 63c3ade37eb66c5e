#include "passes/infer/declared.h"

#include <string.h>

#include "passes/infer/sizes.h"

static bool values_differ(const oc_tensor *a, const oc_tensor *b) {
  if (!a->value_known || !b->value_known || a->dtype != b->dtype) return false;
  if (a->value_count != b->value_count) return true;
  return memcmp(a->value, b->value, a->value_count * sizeof *a->value) != 0;
}

oc_difference oc_compare_types(const oc_tensor *a, const oc_tensor *b) {
  if (a == b) return OC_SAME_TYPE;
  if (a->rank != b->rank || a->held_count != b->held_count) return OC_OTHER_SHAPE;
  if (values_differ(a, b)) return OC_OTHER_SHAPE;
  for (int i = 0; i < a->rank; i++) {
    bool both_unknown = a->dims[i] < 0 && b->dims[i] < 0;
    if (a->dims[i] != b->dims[i] && !both_unknown) return OC_OTHER_SHAPE;
  }
  oc_difference largest = a->dtype == b->dtype ? OC_SAME_TYPE : OC_OTHER_DTYPE;
  for (uint32_t i = 0; i < a->held_count; i++) {
    oc_difference held = oc_compare_types(a->held[i], b->held[i]);
    if (held > largest) largest = held;
  }
  return largest;
}

bool oc_types_disagree(const oc_tensor *a, const oc_tensor *b) {
  if (a->dtype != b->dtype && a->dtype != OC_UNKNOWN && b->dtype != OC_UNKNOWN) return true;
  return oc_shapes_disagree(a, b);
}

oc_trust oc_program_trust(const oc_inference *inference) {
  bool typed = inference->bindings->program->typed;
  return typed && !inference->contradicted ? OC_TRUST_ALL : OC_TRUST_GAPS;
}

oc_difference oc_change_of_inputs(const oc_node *node, const oc_tensor *const *inputs) {
  oc_difference largest = OC_SAME_TYPE;
  if (!node->extra || !node->extra->declared_for) return largest;
  for (uint32_t i = 0; i < node->input_count; i++) {
    oc_difference difference = oc_compare_types(inputs[i], node->extra->declared_for[i]);
    if (difference > largest) largest = difference;
  }
  return largest;
}

static bool has_new_input_dtypes(const oc_shape_query *query) {
  const oc_tensor *const *before = query->node->extra->declared_for;
  for (uint32_t i = 0; before && i < query->node->input_count; i++)
    if (query->inputs[i]->dtype != before[i]->dtype) return true;
  return false;
}

const oc_tensor *oc_with_set_dtype(const oc_inference *inference, const oc_tensor *tensor,
                                   const oc_shape_query *query, uint32_t port) {
  const oc_node *node = query->node;
  oc_dtype dtype = node->declared[port].tensor->dtype;
  bool is_set = node->extra && (node->extra->dtypes_win || node->extra->declared_wins);
  if (!is_set || dtype == tensor->dtype || dtype == OC_UNKNOWN) return tensor;
  if (tensor->absent || has_new_input_dtypes(query)) return tensor;
  oc_tensor draft = *tensor;
  draft.dtype = dtype;
  if (oc_dtype_about(dtype)->integer != oc_dtype_about(tensor->dtype)->integer) draft.value = NULL;
  oc_pool *pool = inference->context->pool;
  return oc_tensor_assume(pool, oc_tensor_intern(pool, &draft), tensor->assumed);
}

static int64_t declared_dim(const oc_inference *inference, const oc_declared *declared, int axis) {
  const char *name = oc_dim_name(declared, axis);
  const oc_entry *size = name ? oc_map_find(&inference->sizes, name, strlen(name)) : NULL;
  if (size) return size->number;
  int64_t dim = declared->tensor->dims[axis];
  return dim < 0 ? OC_UNKNOWN_DIM : dim;
}

/* `dims` is room for the draft's dims. */
static void merge_shape(oc_tensor *draft, int64_t *dims, const oc_inference *inference,
                        const oc_declared *declared, bool wins) {
  int rank = declared->tensor->rank;
  bool same_rank = draft->rank == rank;
  bool takes_rank = draft->rank == OC_UNKNOWN_RANK || (wins && rank != OC_UNKNOWN_RANK);
  if (!same_rank && !takes_rank) return;
  for (int i = 0; i < rank; i++) {
    int64_t inferred = same_rank ? draft->dims[i] : OC_UNKNOWN_DIM;
    int64_t stated = declared_dim(inference, declared, i);
    bool takes_dim = inferred == OC_UNKNOWN_DIM || (wins && stated >= 0);
    dims[i] = takes_dim ? stated : inferred;
    if (inferred >= 0 && dims[i] != inferred) draft->value = NULL; /* it was of another shape */
  }
  draft->rank = rank;
  draft->dims = dims;
}

static bool has_dims_of(const oc_tensor *draft, const oc_tensor *stated) {
  if (draft->rank != stated->rank) return false;
  for (int i = 0; i < draft->rank; i++)
    if (draft->dims[i] != stated->dims[i]) return false;
  return true;
}

const oc_tensor *oc_with_declared(const oc_inference *inference, const oc_tensor *tensor,
                                  const oc_declared *declared, oc_trust trust) {
  if (!declared || !declared->tensor || tensor->absent || trust == OC_TRUST_NOTHING) return tensor;
  bool wins = trust == OC_TRUST_ALL;
  bool has_gaps = !tensor->known || tensor->dtype == OC_UNKNOWN;
  if (!wins && !has_gaps) return tensor;

  const oc_tensor *stated = declared->tensor;
  oc_tensor draft = *tensor;
  if (tensor->dtype == OC_UNKNOWN || (wins && stated->dtype != OC_UNKNOWN))
    draft.dtype = stated->dtype;
  bool one_each = tensor->held_count == 1 && stated->held_count == 1;
  if (!tensor->held_count || (wins && one_each && stated->held[0]->known)) {
    draft.held = stated->held;
    draft.held_count = stated->held_count;
  }
  bool lacks_all = !tensor->value && tensor->rank == OC_UNKNOWN_RANK;
  if (lacks_all || (wins && stated->value_known)) {
    draft.value = stated->value;
    draft.value_count = stated->value_count;
  }
  int64_t dims[OC_MAX_RANK];
  merge_shape(&draft, dims, inference, declared, wins);
  if (has_dims_of(&draft, stated)) {
    draft.strides = stated->strides;
    draft.stride_count = stated->stride_count;
    if (stated->assumed) draft.assumed = stated->assumed;
  }

  oc_pool *pool = inference->context->pool;
  const oc_tensor *merged = oc_tensor_intern(pool, &draft);
  if (!merged->assumed) return merged;
  return oc_tensor_assume(pool, merged, merged->assumed);
}
