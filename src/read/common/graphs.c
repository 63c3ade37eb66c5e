#include "read/common/graphs.h"

#include <string.h>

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

const char *oc_keep_name(oc_program *program, const char *name) {
  return oc_program_name(program, name, strlen(name));
}

oc_terminal *oc_add_feed(oc_program *program, const char *name, uint32_t node) {
  oc_terminal *feed = OC_PUSH(&program->arena, program->feeds);
  *feed = (oc_terminal){.name = name, .edge = {node, 0}};
  return feed;
}
