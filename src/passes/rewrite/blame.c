#include "passes/rewrite/blame.h"

static bool holds_node(const oc_graph *graph, const oc_node *node) {
  uintptr_t offset = (uintptr_t)node - (uintptr_t)graph->nodes.items;
  return offset < graph->nodes.count * sizeof *node;
}

/* Breadth first, against the edges. */
static const char *search_back(oc_arena *scratch, const oc_graph *graph, uint32_t start) {
  uint32_t *queue = OC_NEW(scratch, uint32_t, graph->nodes.count);
  bool *queued = OC_NEW(scratch, bool, graph->nodes.count);
  size_t count = 0;
  queue[count++] = start;
  queued[start] = true;
  for (size_t next = 0; next < count; next++) {
    const oc_node *node = &graph->nodes.items[queue[next]];
    if (node->extra && node->extra->changed_at) return node->extra->changed_at;
    for (uint32_t i = 0; i < oc_use_count(node); i++) {
      uint32_t producer = node->edges[i].node;
      if (producer == OC_NONE || queued[producer]) continue;
      queued[producer] = true;
      queue[count++] = producer;
    }
  }
  return NULL;
}

typedef struct body_search {
  const oc_graph *body;
  bool found;
} body_search;

static void compare_body(void *context, const oc_graph *graph) {
  body_search *search = context;
  if (graph == search->body) search->found = true;
}

/* NULL for the main graph. */
static const oc_node *owner_of(const oc_program *program, const oc_graph *body) {
  body_search search = {.body = body};
  for (size_t g = 0; g < program->graphs.count; g++) {
    const oc_graph *graph = program->graphs.items[g];
    for (size_t i = 0; i < graph->nodes.count; i++) {
      oc_for_graphs_of(&graph->nodes.items[i], compare_body, &search);
      if (search.found) return &graph->nodes.items[i];
    }
  }
  return NULL;
}

const char *oc_nearest_change(oc_arena *scratch, const oc_program *program, const oc_node *node) {
  for (size_t g = 0; node && g < program->graphs.count; g++) {
    const oc_graph *graph = program->graphs.items[g];
    if (!holds_node(graph, node)) continue;
    const char *where = search_back(scratch, graph, (uint32_t)(node - graph->nodes.items));
    return where ? where : oc_nearest_change(scratch, program, owner_of(program, graph));
  }
  return NULL;
}
