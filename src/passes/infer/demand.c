#include "passes/infer/demand.h"

typedef struct walk {
  uint32_t *demand;
  uint32_t *pending; /* nodes that are needed, and whose inputs are yet to be looked at */
  size_t pending_count;
} walk;

static void need(walk *w, oc_edge edge) {
  if (edge.node == OC_NONE) return;
  uint32_t outputs = edge.port < OC_MAX_OPERANDS ? edge.port + 1 : 0;
  uint32_t *demand = &w->demand[edge.node];
  if (!*demand) w->pending[w->pending_count++] = edge.node;
  if (*demand < 1 + outputs) *demand = 1 + outputs;
}

uint32_t *oc_demand(oc_arena *arena, const oc_graph *graph, const oc_terminal *wanted,
                    size_t count) {
  size_t nodes = graph->nodes.count;
  walk w = {.demand = OC_NEW(arena, uint32_t, nodes), .pending = OC_NEW(arena, uint32_t, nodes)};
  for (size_t i = 0; i < count; i++) need(&w, wanted[i].edge);
  for (uint32_t i = 0; i < nodes; i++)
    if (count == 0 || graph->nodes.items[i].kept) need(&w, (oc_edge){i, OC_NONE});
  while (w.pending_count) {
    uint32_t index = w.pending[--w.pending_count];
    const oc_node *node = &graph->nodes.items[index];
    for (uint32_t i = 0; i < oc_edge_count(node); i++) need(&w, node->edges[i]);
  }
  return w.demand;
}

void oc_drop_unread_feeds(uint32_t *demand, oc_arena *arena, const oc_graph *graph) {
  bool *read = OC_NEW(arena, bool, graph->nodes.count);
  bool only_feeds = true;
  for (size_t index = 0; index < graph->nodes.count; index++) {
    const oc_node *node = &graph->nodes.items[index];
    only_feeds &= node->role == OC_FEED;
    for (uint32_t i = 0; i < oc_edge_count(node); i++)
      if (node->edges[i].node != OC_NONE) read[node->edges[i].node] = true;
  }
  if (only_feeds) return;
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (graph->nodes.items[i].role == OC_FEED && !read[i]) demand[i] = 0;
}
