#include "passes/run_order.h"

#include <stdlib.h>

typedef struct slot {
  uint32_t due;      /* the position in the graph's order that it runs at, or just before */
  uint32_t position; /* its own */
  uint32_t node;
} slot;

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

static int by_due_position(const void *left, const void *right) {
  const slot *a = left;
  const slot *b = right;
  if (a->due != b->due) return a->due < b->due ? -1 : 1;
  return (a->position > b->position) - (a->position < b->position);
}

/* Fills `slots`, which are by node. Returns whether any node is due later than it stands. */
static bool find_due_positions(slot *slots, const oc_instance *instance, const bool *constant) {
  const oc_graph *graph = instance->graph;
  bool any_moves = false;
  for (size_t i = 0; i < graph->nodes.count; i++) slots[i].due = OC_NONE;
  for (uint32_t position = (uint32_t)graph->nodes.count; position--;) {
    uint32_t index = graph->order[position];
    const oc_node *node = &graph->nodes.items[index];
    uint32_t first_use = slots[index].due;
    bool moves = first_use != OC_NONE && constant[index];
    if (moves) moves = is_worth_moving(node, &instance->nodes[index]);
    any_moves |= moves;
    uint32_t due = moves ? first_use : position;
    slots[index] = (slot){due, position, index};
    if (!instance->nodes[index].outputs) continue;
    for (uint32_t i = 0; i < oc_edge_count(node); i++) {
      oc_edge edge = node->edges[i];
      if (edge.node == OC_NONE || oc_is_back_edge(graph, node, edge)) continue;
      if (due < slots[edge.node].due) slots[edge.node].due = due;
    }
  }
  return any_moves;
}

const uint32_t *oc_run_order(oc_arena *arena, const oc_instance *instance, bool *constant) {
  const oc_graph *graph = instance->graph;
  size_t count = graph->nodes.count;
  for (size_t i = 0; i < count; i++) {
    uint32_t index = graph->order[i];
    const oc_node *node = &graph->nodes.items[index];
    if (node->role == OC_INPUT || !instance->nodes[index].outputs) continue;
    constant[index] = is_constant(node, constant);
  }
  oc_arena *scratch = oc_arena_child(arena);
  slot *slots = OC_NEW(scratch, slot, count);
  uint32_t *order = NULL;
  if (find_due_positions(slots, instance, constant)) {
    qsort(slots, count, sizeof *slots, by_due_position);
    order = OC_NEW(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) order[i] = slots[i].node;
  }
  oc_arena_free(scratch);
  return order ? order : graph->order;
}
