#include "read/common/graphs.h"

oc_graph *oc_start_graph(oc_program *program, const char *name, int depth) {
  if (depth > OC_MAX_GRAPH_DEPTH)
    oc_fail(program->arena.guard, OPCOST_ERROR_LIMIT,
            "calls and bodies nest past the limit of %d, at '%s'", OC_MAX_GRAPH_DEPTH, name);
  return oc_graph_new(program, name);
}

void oc_expect_nodes(oc_program *program, oc_graph *graph, size_t count) {
  oc_check_node_count(program->arena.guard, program->node_count + count);
  OC_RESERVE(&program->arena, graph->nodes, graph->nodes.count + count);
}
