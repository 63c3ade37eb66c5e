/* oc_program_finish(): the order of each graph, and the checks that need the whole program. */
#include "graph/graph.h"

enum { UNSEEN, OPEN, DONE };

typedef struct visit {
  uint32_t node, next_edge;
} visit;

/* Depth first from each node in file order, so a valid file order is kept. */
static void order_graph(oc_program *program, oc_graph *graph, oc_arena *scratch) {
  size_t count = graph->nodes.count, placed = 0;
  uint32_t *order = OC_NEW(&program->arena, uint32_t, count);
  uint8_t *state = OC_NEW(scratch, uint8_t, count);
  visit *stack = OC_NEW(scratch, visit, count);
  for (uint32_t start = 0; start < count; start++) {
    size_t depth = 0;
    graph->has_loops |= graph->nodes.items[start].closes_loop;
    if (state[start] == UNSEEN) stack[depth++] = (visit){start, 0};
    while (depth) {
      visit *top = &stack[depth - 1];
      const oc_node *node = &graph->nodes.items[top->node];
      state[top->node] = OPEN;
      if (top->next_edge == oc_edge_count(node)) {
        state[order[placed++] = top->node] = DONE;
        depth--;
        continue;
      }
      oc_edge edge = node->edges[top->next_edge++];
      if (edge.node == OC_NONE || state[edge.node] == DONE || oc_is_back_edge(graph, node, edge))
        continue;
      if (state[edge.node] == OPEN)
        oc_fail(scratch->guard, OPCOST_ERROR_INPUT, "the graph has a cycle: node '%s' needs '%s'%s",
                node->name, graph->nodes.items[edge.node].name,
                edge.node == top->node ? ", itself" : ", which in turn depends on it");
      stack[depth++] = (visit){edge.node, 0};
    }
  }
  graph->order = order;
}

/* A graph with all that it calls expanded. */
typedef struct extent {
  int state, depth;
  size_t nodes;
} extent;

typedef struct expansion {
  oc_guard *guard;
  extent *extents; /* by graph */
  int depth;
} expansion;

static void expand_graph(expansion *walk, const oc_graph *graph, extent *into);

static void expand_attr(expansion *walk, const oc_attr *attr, extent *into) {
  if (attr->kind == OC_ATTR_GRAPH) expand_graph(walk, attr->graph, into);
  for (size_t i = 0; attr->kind == OC_ATTR_LIST && i < attr->count; i++)
    expand_attr(walk, attr->items[i], into);
  for (size_t i = 0; attr->kind == OC_ATTR_TABLE && i < attr->count; i++)
    expand_attr(walk, attr->fields[i].value, into);
}

static void expand_graph(expansion *walk, const oc_graph *graph, extent *into) {
  extent *own = &walk->extents[graph->id];
  if (own->state == OPEN)
    oc_fail(walk->guard, OPCOST_ERROR_INPUT, "function '%s' calls itself", graph->name);
  if (walk->depth + own->depth > OC_MAX_GRAPH_DEPTH)
    oc_fail(walk->guard, OPCOST_ERROR_LIMIT, "calls and bodies nest past the limit of %d, at '%s'",
            OC_MAX_GRAPH_DEPTH, graph->name);
  if (own->state == UNSEEN) {
    *own = (extent){OPEN, 0, graph->nodes.count};
    walk->depth++;
    for (size_t i = 0; i < graph->nodes.count; i++) {
      const oc_node *node = &graph->nodes.items[i];
      if (node->attrs) expand_attr(walk, node->attrs, own);
      if (node->extra && node->extra->callee) expand_graph(walk, node->extra->callee, own);
    }
    walk->depth--;
    own->state = DONE;
  }
  if (own->depth >= into->depth) into->depth = own->depth + 1;
  into->nodes += own->nodes;
  if (into->nodes > OC_MAX_NODES)
    oc_fail(walk->guard, OPCOST_ERROR_LIMIT,
            "calls to '%s' expand the model past the limit of %d nodes", graph->name, OC_MAX_NODES);
}

void oc_program_finish(oc_program *program) {
  oc_arena *scratch = oc_arena_child(&program->arena);
  expansion walk = {scratch->guard, OC_NEW(scratch, extent, program->graphs.count), 0};
  for (size_t i = 0; program->graphs.count > 1 && i < program->graphs.count; i++)
    expand_graph(&walk, program->graphs.items[i], &(extent){0});
  for (size_t i = 0; i < program->graphs.count; i++) {
    oc_arena_reset(scratch);
    order_graph(program, program->graphs.items[i], scratch);
  }
  oc_arena_free(scratch);
}
