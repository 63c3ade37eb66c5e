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
    for (uint32_t i = 0; i < node->input_count + node->capture_count; i++) {
      uint32_t producer = node->edges[i].node;
      if (producer == OC_NONE || queued[producer]) continue;
      queued[producer] = true;
      queue[count++] = producer;
    }
  }
  return NULL;
}

static bool attr_holds(const oc_attr *attr, const oc_graph *graph) {
  if (!attr) return false;
  for (size_t i = 0; attr->kind == OC_ATTR_LIST && i < attr->count; i++)
    if (attr_holds(attr->items[i], graph)) return true;
  for (size_t i = 0; attr->kind == OC_ATTR_TABLE && i < attr->count; i++)
    if (attr_holds(attr->fields[i].value, graph)) return true;
  return attr->kind == OC_ATTR_GRAPH && attr->graph == graph;
}

/* NULL for the main graph. */
static const oc_node *owner_of(const oc_program *program, const oc_graph *body) {
  for (size_t g = 0; g < program->graphs.count; g++) {
    const oc_graph *graph = program->graphs.items[g];
    for (size_t i = 0; i < graph->nodes.count; i++) {
      const oc_node *node = &graph->nodes.items[i];
      bool calls = node->extra && node->extra->callee == body;
      if (calls || attr_holds(node->attrs, body)) return node;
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
