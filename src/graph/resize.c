#include "graph/resize.h"

#include <math.h>

const oc_tensor *oc_resized_part(const oc_tensor *type) {
  return type->held_count == 1 ? type->held[0] : type;
}

/* A stride changes as much as the dims that lie within it, so the order in memory stays. */
static int64_t resized_stride(const oc_tensor *type, const int64_t *dims, int axis) {
  double stride = (double)type->strides[axis];
  for (int inner = 0; inner < type->rank; inner++) {
    bool lies_within = type->strides[inner] > 0 && type->strides[inner] < type->strides[axis];
    if (lies_within && type->dims[inner] > 1)
      stride *= (double)dims[inner] / (double)type->dims[inner];
  }
  return llround(fmin(stride, (double)(INT64_MAX / 2)));
}

/* An unknown dim stays unknown, and only its assumed size changes. */
static const oc_tensor *resized(oc_pool *pool, const oc_tensor *type, const int64_t *given) {
  int64_t dims[OC_MAX_RANK];
  int64_t strides[OC_MAX_RANK];
  oc_tensor copy = *type;
  for (int i = 0; i < type->rank; i++) {
    bool stays = given[i] < 0 || (type->dims[i] < 0 && type->assumed);
    dims[i] = stays ? type->dims[i] : given[i];
  }
  for (int i = 0; type->strides && i < type->rank; i++) strides[i] = resized_stride(type, dims, i);
  copy.dims = dims;
  if (type->strides) copy.strides = strides;
  copy.value = NULL;
  copy.assumed = NULL;
  if (type->assumed && type->assumed->rank == type->rank)
    copy.assumed = resized(pool, type->assumed, given);
  return oc_tensor_intern(pool, &copy);
}

static void settle(oc_draft *draft, uint32_t index) {
  oc_draft_node *node = oc_draft_node_at(draft, index);
  oc_draft_declare_outputs(draft, index);
  node->extra.declared_for = NULL;
  node->extra.declared_wins = true;
  node->extra.settled = node->node.role == OC_OP && !node->body_count;
}

void oc_draft_resize(oc_draft *draft, uint32_t tensor, const int64_t *dims) {
  oc_pool *pool = &draft->program->pool;
  oc_draft_tensor *it = &draft->tensors.items[tensor];
  const oc_tensor *type = oc_draft_keep(draft, it->type);
  const oc_tensor *part = resized(pool, oc_resized_part(type), dims);
  it->type = part;
  if (oc_resized_part(type) != type) {
    oc_tensor handle = *type;
    handle.held = &part;
    it->type = oc_tensor_intern(pool, &handle);
  }
  settle(draft, it->node);
  for (uint32_t use = it->uses.first; use != OC_NONE; use = draft->uses.items[use].among.next) {
    uint32_t reader = draft->uses.items[use].node;
    if (reader == OC_NONE) continue;
    const oc_draft_node *node = oc_draft_node_at(draft, reader);
    bool is_done = node->extra.settled && !node->extra.declared_for;
    if (!is_done && !node->body_count) settle(draft, reader);
  }
}
