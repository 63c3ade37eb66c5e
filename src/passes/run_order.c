#include "passes/run_order.h"

static bool is_constant(const oc_node *node, const bool *constant) {
  if (node->role == OC_WEIGHT) return true;
  if (node->role != OC_OP || node->joins || node->control_count) return false;
  if (!oc_edge_count(node))
    return oc_is_listed(node->type->name, oc_dialect_about(node->type->dialect)->stored_ops);
  for (uint32_t i = 0; i < oc_edge_count(node); i++)
    if (node->edges[i].node != OC_NONE && !constant[node->edges[i].node]) return false;
  return true;
}

/* Stored tensors take their memory anyway, and arithmetic on shapes takes next to none. */
static bool is_worth_moving(const oc_node *node, const oc_inferred *inferred) {
  if (!oc_edge_count(node) || !inferred->outputs || !inferred->count) return false;
  if (oc_dialect_about(node->type->dialect)->eager) return false;
  const oc_tensor *output = inferred->outputs[0];
  return !(output->value_known && oc_dtype_about(output->dtype)->integer);
}

/* Fills `dues`, which are by node: the position in the graph's order that each runs at, or just
 * before. Returns whether any node is due later than it stands. */
static bool find_due_positions(uint32_t *dues, const oc_instance *instance, const bool *constant) {
  const oc_graph *graph = instance->graph;
  bool any_moves = false;
  for (size_t i = 0; i < graph->nodes.count; i++) dues[i] = OC_NONE;
  for (uint32_t position = (uint32_t)graph->nodes.count; position--;) {
    uint32_t index = graph->order[position];
    const oc_node *node = &graph->nodes.items[index];
    uint32_t first_use = dues[index];
    bool moves = first_use != OC_NONE && constant[index];
    if (moves) moves = is_worth_moving(node, &instance->nodes[index]);
    any_moves |= moves;
    uint32_t due = moves ? first_use : position;
    dues[index] = due;
    if (!instance->nodes[index].outputs) continue;
    for (uint32_t i = 0; i < oc_edge_count(node); i++) {
      oc_edge edge = node->edges[i];
      if (edge.node == OC_NONE || oc_is_back_edge(graph, node, edge)) continue;
      if (due < dues[edge.node]) dues[edge.node] = due;
    }
  }
  return any_moves;
}

/* A counting sort, so nodes that are due together stay in the graph's order. */
static void sort_by_due_position(uint32_t *order, oc_arena *scratch, const oc_graph *graph,
                                 const uint32_t *dues) {
  size_t count = graph->nodes.count;
  uint32_t *next_place = OC_NEW(scratch, uint32_t, count + 1); /* by due position */
  for (size_t i = 0; i < count; i++) next_place[dues[i] + 1]++;
  for (size_t due = 0; due < count; due++) next_place[due + 1] += next_place[due];
  for (size_t i = 0; i < count; i++) {
    uint32_t index = graph->order[i];
    order[next_place[dues[index]]++] = index;
  }
}

/* Returns whether some op that has inputs is constant. No other is worth moving. */
static bool find_constants(bool *constant, const oc_instance *instance) {
  const oc_graph *graph = instance->graph;
  bool any_computed = false;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    uint32_t index = graph->order[i];
    const oc_node *node = &graph->nodes.items[index];
    if (node->role == OC_INPUT || !instance->nodes[index].outputs) continue;
    constant[index] = is_constant(node, constant);
    if (constant[index] && oc_edge_count(node)) any_computed = true;
  }
  return any_computed;
}

const uint32_t *oc_run_order(oc_arena *arena, const oc_instance *instance, bool *constant) {
  const oc_graph *graph = instance->graph;
  if (!find_constants(constant, instance)) return graph->order;
  oc_arena *scratch = oc_arena_child(arena);
  uint32_t *dues = OC_NEW(scratch, uint32_t, graph->nodes.count);
  uint32_t *order = NULL;
  if (find_due_positions(dues, instance, constant)) {
    order = OC_NEW(arena, uint32_t, graph->nodes.count);
    sort_by_due_position(order, scratch, graph, dues);
  }
  oc_arena_free(scratch);
  return order ? order : graph->order;
}
