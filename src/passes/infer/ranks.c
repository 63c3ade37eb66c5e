#include "passes/infer/ranks.h"

static oc_unranked *set_of(const oc_ranks *ranks, uint32_t number) {
  oc_unranked *tensors = ranks->tensors.items;
  while (tensors[number].joined_to != number) {
    uint32_t parent = tensors[number].joined_to;
    uint32_t grandparent = tensors[parent].joined_to;
    tensors[number].joined_to = grandparent; /* halves the path for the next time */
    number = grandparent;
  }
  return &tensors[number];
}

static void learn_shape(const oc_ranks *ranks, uint32_t number, const oc_tensor *shaped) {
  oc_unranked *set = set_of(ranks, number);
  if (!set->shaped) set->shaped = shaped;
  set->disputed |= set->shaped->rank != shaped->rank;
  for (int i = 0; !set->disputed && i < shaped->rank; i++)
    set->disputed = !oc_equate(ranks->variables, set->shaped->dims[i], shaped->dims[i]);
}

static void join_shapes(const oc_ranks *ranks, uint32_t a, uint32_t b) {
  oc_unranked *kept = set_of(ranks, a);
  oc_unranked *joining = set_of(ranks, b);
  joining->joined_to = kept->joined_to;
  kept->disputed |= joining->disputed;
  if (joining->shaped) learn_shape(ranks, a, joining->shaped);
}

static const oc_tensor *with_learnt_shape(const oc_ranks *ranks, uint32_t number,
                                          const oc_tensor *tensor) {
  const oc_unranked *set = set_of(ranks, number);
  if (!set->shaped || set->disputed) return tensor;
  oc_tensor draft = *tensor;
  draft.rank = set->shaped->rank;
  draft.dims = set->shaped->dims;
  return oc_tensor_assume(ranks->variables->pool, &draft, tensor->assumed);
}

static bool is_unranked(const oc_inferred *node, uint32_t port) {
  return port < node->count && node->outputs[port]->rank == OC_UNKNOWN_RANK;
}

static void number_outputs(oc_ranks *ranks, oc_inferred *node) {
  bool needed = false;
  for (uint32_t port = 0; port < node->count; port++) needed |= is_unranked(node, port);
  node->first_unranked = (uint32_t)ranks->tensors.count;
  if (!needed) return;
  for (uint32_t port = 0; port < node->count; port++)
    *OC_PUSH(ranks->arena, ranks->tensors) =
        (oc_unranked){.joined_to = node->first_unranked + port};
}

/* OC_NONE for an edge that closes a loop, whose tensor is from another pass. */
static uint32_t number_of_input(const oc_instance *instance, const oc_node *node, uint32_t i) {
  oc_edge edge = node->edges[i];
  if (oc_is_back_edge(instance->graph, node, edge)) return OC_NONE;
  uint32_t port = oc_port(instance, edge, oc_port_name(node, i));
  return instance->nodes[edge.node].first_unranked + port;
}

static void refine(const oc_ranks *ranks, const oc_instance *instance, uint32_t index,
                   const oc_refinement *what) {
  const oc_node *node = &instance->graph->nodes.items[index];
  const oc_inferred *inferred = &instance->nodes[index];
  uint32_t input = number_of_input(instance, node, what->input);
  if (input == OC_NONE) return;
  uint32_t other = OC_NONE;
  if (what->kind == OC_AS_SHAPE)
    learn_shape(ranks, input, oc_resolve(ranks->variables, what->shaped));
  if (what->kind == OC_AS_INPUT) other = number_of_input(instance, node, what->operand);
  if (what->kind == OC_AS_OUTPUT && is_unranked(inferred, what->operand))
    other = inferred->first_unranked + what->operand;
  if (other != OC_NONE) join_shapes(ranks, input, other);
}

void oc_note_ranks(oc_ranks *ranks, const oc_instance *instance, uint32_t index) {
  const oc_shaping *shaping = instance->nodes[index].shaping;
  number_outputs(ranks, &instance->nodes[index]);
  for (size_t i = 0; shaping && i < shaping->refinements.count; i++)
    refine(ranks, instance, index, &shaping->refinements.items[i]);
}

void oc_apply_ranks(const oc_ranks *ranks, const oc_instance *instance) {
  if (!ranks->tensors.count) return;
  for (size_t i = 0; i < instance->graph->nodes.count; i++) {
    const oc_inferred *node = &instance->nodes[i];
    for (uint32_t port = 0; port < node->count; port++)
      if (is_unranked(node, port))
        node->outputs[port] =
            with_learnt_shape(ranks, node->first_unranked + port, node->outputs[port]);
  }
}
