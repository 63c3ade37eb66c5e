#include "graph/linker.h"

#include <string.h>

void oc_linker_init(oc_linker *linker, oc_program *program, oc_graph *graph, oc_linker *outer,
                    oc_arena *scratch) {
  *linker =
      (oc_linker){.program = program, .graph = graph, .outer = outer, .names = {.arena = scratch}};
}

bool oc_linker_define(oc_linker *linker, const char *name, oc_edge edge) {
  bool added = false;
  oc_entry *entry = oc_map_put(&linker->names, name, strlen(name), &added);
  if (added) memcpy(&entry->number, &edge, sizeof edge);
  return added;
}

/* Makes a tensor of the graph around this one an input of it. */
static oc_edge capture(oc_linker *linker, const char *name, oc_edge outer_edge) {
  oc_program *program = linker->program;
  oc_linker *outer = linker->outer;
  const char *kept_name = oc_program_name(program, name, strlen(name));
  uint32_t node =
      oc_graph_add_source(program, linker->graph, OC_INPUT, kept_name, (oc_declared){0});
  uint32_t owner_edge = outer->linked_inputs + (uint32_t)outer->captured.count;
  *OC_PUSH(&program->arena, linker->graph->captures) = (oc_capture){node, owner_edge};
  *OC_PUSH(outer->names.arena, outer->captured) = outer_edge;
  oc_edge edge = {node, 0};
  oc_linker_define(linker, name, edge);
  return edge;
}

bool oc_linker_find(oc_edge *out, oc_linker *linker, const char *name) {
  const oc_entry *entry = oc_map_find(&linker->names, name, strlen(name));
  if (!*name)
    *out = (oc_edge){OC_NONE, 0};
  else if (entry)
    memcpy(out, &entry->number, sizeof *out);
  else if (linker->outer && oc_linker_find(out, linker->outer, name))
    *out = capture(linker, name, *out);
  else
    return false;
  return true;
}

void oc_linker_begin_node(oc_linker *linker, uint32_t node, const char *const *inputs,
                          size_t count) {
  oc_arena *arena = &linker->program->arena;
  const char *name = linker->graph->nodes.items[node].name;
  if (count > OC_MAX_OPERANDS)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "node '%s' has %zu operands, past the limit of %d",
            name, count, OC_MAX_OPERANDS);
  oc_edge *edges = OC_NEW(arena, oc_edge, count);
  for (size_t i = 0; i < count; i++)
    if (!oc_linker_find(&edges[i], linker, inputs[i]))
      oc_fail(arena->guard, OPCOST_ERROR_INPUT, "node '%s': nothing makes its input '%s'", name,
              inputs[i]);
  oc_node *linked = &linker->graph->nodes.items[node]; /* a capture may have moved it */
  linked->edges = edges;
  linked->input_count = (uint32_t)count;
  linker->linked_inputs = (uint32_t)count;
  linker->captured.count = 0;
}

void oc_linker_end_node(oc_linker *linker, uint32_t node) {
  if (!linker->captured.count) return;
  oc_node *owner = &linker->graph->nodes.items[node];
  oc_edge *edges =
      OC_NEW(&linker->program->arena, oc_edge, owner->input_count + linker->captured.count);
  memcpy(edges, owner->edges, owner->input_count * sizeof *edges);
  memcpy(edges + owner->input_count, linker->captured.items,
         linker->captured.count * sizeof *edges);
  owner->edges = edges;
  owner->capture_count = (uint32_t)linker->captured.count;
}
