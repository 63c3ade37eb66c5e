#include "graph/linker.h"

#include <string.h>

void oc_linker_init(oc_linker *scope, oc_program *program, oc_graph *graph, oc_linker *outer,
                    oc_arena *scratch) {
  *scope =
      (oc_linker){.program = program, .graph = graph, .outer = outer, .names = {.arena = scratch}};
}

bool oc_linker_define(oc_linker *scope, const char *name, oc_edge edge) {
  bool added = false;
  oc_entry *entry = oc_map_put(&scope->names, name, strlen(name), &added);
  if (added) memcpy(&entry->number, &edge, sizeof edge);
  return added;
}

static oc_edge capture(oc_linker *scope, const char *name, oc_edge outer_edge) {
  oc_program *program = scope->program;
  oc_linker *outer = scope->outer;
  uint32_t node =
      oc_graph_add_source(program, scope->graph, OC_INPUT,
                          oc_program_name(program, name, strlen(name)), (oc_declared){0});
  *OC_PUSH(&program->arena, scope->graph->captures) =
      (oc_capture){node, outer->linked_inputs + (uint32_t)outer->captured.count};
  *OC_PUSH(outer->names.arena, outer->captured) = outer_edge;
  oc_linker_define(scope, name, (oc_edge){node, 0});
  return (oc_edge){node, 0};
}

bool oc_linker_find(oc_edge *out, oc_linker *scope, const char *name) {
  const oc_entry *entry = oc_map_find(&scope->names, name, strlen(name));
  if (!*name)
    *out = (oc_edge){OC_NONE, 0};
  else if (entry)
    memcpy(out, &entry->number, sizeof *out);
  else if (scope->outer && oc_linker_find(out, scope->outer, name))
    *out = capture(scope, name, *out);
  else
    return false;
  return true;
}

void oc_linker_begin_node(oc_linker *scope, uint32_t node, const char *const *inputs,
                          size_t count) {
  oc_arena *arena = &scope->program->arena;
  const char *name = scope->graph->nodes.items[node].name;
  if (count > OC_MAX_OPERANDS)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "node '%s' has %zu operands, past the limit of %d",
            name, count, OC_MAX_OPERANDS);
  oc_edge *edges = OC_NEW(arena, oc_edge, count);
  for (size_t i = 0; i < count; i++)
    if (!oc_linker_find(&edges[i], scope, inputs[i]))
      oc_fail(arena->guard, OPCOST_ERROR_INPUT, "node '%s': nothing makes its input '%s'", name,
              inputs[i]);
  scope->graph->nodes.items[node].edges = edges;
  scope->graph->nodes.items[node].input_count = scope->linked_inputs = (uint32_t)count;
  scope->captured.count = 0;
}

void oc_linker_end_node(oc_linker *scope, uint32_t node) {
  if (!scope->captured.count) return;
  oc_node *owner = &scope->graph->nodes.items[node];
  oc_edge *edges =
      OC_NEW(&scope->program->arena, oc_edge, owner->input_count + scope->captured.count);
  memcpy(edges, owner->edges, owner->input_count * sizeof *edges);
  memcpy(edges + owner->input_count, scope->captured.items, scope->captured.count * sizeof *edges);
  owner->edges = edges;
  owner->capture_count = (uint32_t)scope->captured.count;
}
