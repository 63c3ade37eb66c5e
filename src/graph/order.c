#include "graph/order.h"

enum { UNSEEN, OPEN, DONE };

typedef struct open_node {
  uint32_t node, next_edge;
} open_node;

/* A depth-first search of one graph. */
typedef struct search {
  oc_guard *guard;
  const oc_graph *graph;
  uint8_t *states; /* by node */
  open_node *stack;
  uint32_t *order;
  size_t placed;
} search;

static _Noreturn void fail_on_cycle(const search *walk, uint32_t consumer, uint32_t producer) {
  const oc_node *nodes = walk->graph->nodes.items;
  const char *how = producer == consumer ? "itself" : "which in turn depends on it";
  oc_fail(walk->guard, OPCOST_ERROR_INPUT, "the graph has a cycle: node '%s' needs '%s', %s",
          nodes[consumer].name, nodes[producer].name, how);
}

/* Places a node in the order, after all that it needs. */
static void place(search *walk, uint32_t start) {
  size_t depth = 0;
  walk->stack[depth++] = (open_node){start, 0};
  while (depth) {
    open_node *top = &walk->stack[depth - 1];
    const oc_node *node = &walk->graph->nodes.items[top->node];
    if (top->next_edge == oc_edge_count(node)) {
      walk->states[top->node] = DONE;
      walk->order[walk->placed++] = top->node;
      depth--;
      continue;
    }
    walk->states[top->node] = OPEN;
    oc_edge edge = node->edges[top->next_edge++];
    if (edge.node == OC_NONE || walk->states[edge.node] == DONE) continue;
    if (oc_is_back_edge(walk->graph, node, edge)) continue;
    if (walk->states[edge.node] == OPEN) fail_on_cycle(walk, top->node, edge.node);
    walk->stack[depth++] = (open_node){edge.node, 0};
  }
}

/* It starts from each node in file order, so a valid file order is kept. */
void oc_order_graph(oc_program *program, oc_graph *graph, oc_arena *scratch) {
  size_t count = graph->nodes.count;
  search walk = {.guard = scratch->guard,
                 .graph = graph,
                 .states = OC_NEW(scratch, uint8_t, count),
                 .stack = OC_NEW(scratch, open_node, count),
                 .order = OC_NEW(&program->arena, uint32_t, count)};
  graph->has_loops = false;
  for (uint32_t node = 0; node < count; node++) {
    if (graph->nodes.items[node].closes_loop) graph->has_loops = true;
    if (walk.states[node] == UNSEEN) place(&walk, node);
  }
  graph->order = walk.order;
}

/* A graph with all that it calls expanded. */
typedef struct extent {
  int state, depth;
  size_t nodes;
} extent;

typedef struct expansion {
  oc_guard *guard;
  extent *extents; /* by graph */
  extent *caller;  /* of the graph that is visited */
  int depth;
} expansion;

static void expand_graph(void *context, const oc_graph *graph) {
  const expansion *walk = context;
  extent *own = &walk->extents[graph->id];
  if (own->state == OPEN)
    oc_fail(walk->guard, OPCOST_ERROR_INPUT, "function '%s' calls itself", graph->name);
  if (walk->depth + own->depth > OC_MAX_GRAPH_DEPTH)
    oc_fail(walk->guard, OPCOST_ERROR_LIMIT, "calls and bodies nest past the limit of %d, at '%s'",
            OC_MAX_GRAPH_DEPTH, graph->name);
  if (own->state == UNSEEN) {
    *own = (extent){OPEN, 0, graph->nodes.count};
    expansion inner = {walk->guard, walk->extents, own, walk->depth + 1};
    for (size_t i = 0; i < graph->nodes.count; i++)
      oc_for_graphs_of(&graph->nodes.items[i], expand_graph, &inner);
    own->state = DONE;
  }
  extent *caller = walk->caller;
  if (own->depth >= caller->depth) caller->depth = own->depth + 1;
  caller->nodes += own->nodes;
  if (caller->nodes > OC_MAX_NODES)
    oc_fail(walk->guard, OPCOST_ERROR_LIMIT,
            "calls to '%s' expand the model past the limit of %d nodes", graph->name, OC_MAX_NODES);
}

static void check_expansion(const oc_program *program, oc_arena *scratch) {
  extent *extents = OC_NEW(scratch, extent, program->graphs.count);
  for (size_t i = 0; i < program->graphs.count; i++) {
    expansion walk = {scratch->guard, extents, .caller = &(extent){0}};
    expand_graph(&walk, program->graphs.items[i]);
  }
}

void oc_program_finish(oc_program *program) {
  oc_arena *scratch = oc_arena_child(&program->arena);
  if (program->graphs.count > 1) check_expansion(program, scratch);
  for (size_t i = 0; i < program->graphs.count; i++) {
    oc_arena_reset(scratch);
    oc_order_graph(program, program->graphs.items[i], scratch);
  }
  oc_arena_free(scratch);
}
