/* Which nodes the wanted results depend on. */
#include "passes/infer/inference.h"

typedef struct walk {
  uint32_t *demand, *stack;
  size_t depth;
} walk;

static void need(walk *w, oc_edge edge) {
  if (edge.node == OC_NONE) return;
  uint32_t demand = edge.port < OC_MAX_OPERANDS ? edge.port + 2 : 1;
  if (!w->demand[edge.node]) w->stack[w->depth++] = edge.node;
  if (demand > w->demand[edge.node]) w->demand[edge.node] = demand;
}

uint32_t *oc_demand(oc_arena *arena, const oc_graph *graph, const oc_terminal *wanted,
                    size_t count) {
  size_t nodes = graph->nodes.count;
  walk w = {OC_NEW(arena, uint32_t, nodes), OC_NEW(arena, uint32_t, nodes), 0};
  for (size_t i = 0; i < count; i++) need(&w, wanted[i].edge);
  for (uint32_t i = 0; !count && i < nodes; i++) need(&w, (oc_edge){i, OC_NONE});
  while (w.depth) {
    const oc_node *node = &graph->nodes.items[w.stack[--w.depth]];
    for (uint32_t i = 0; i < oc_edge_count(node); i++) need(&w, node->edges[i]);
  }
  return w.demand;
}
