#include "graph/named_nodes.h"

#include <string.h>

static void define(oc_linker *scope, const char *name, oc_edge edge) {
  if (*name && !oc_linker_define(scope, name, edge))
    oc_fail(scope->program->arena.guard, OPCOST_ERROR_INPUT, "two tensors are called '%s'", name);
}

void oc_build_source(oc_linker *scope, oc_role role, const char *name, oc_declared declared) {
  oc_program *program = scope->program;
  oc_edge edge = {oc_graph_add_source(program, scope->graph, role, name, declared), 0};
  define(scope, name, edge);
  if (role != OC_INPUT) return;
  *OC_PUSH(&program->arena, scope->graph->inputs) = edge.node;
  if (!scope->outer)
    *OC_PUSH(&program->arena, program->feeds) = (oc_terminal){.name = name, .edge = edge};
}

const oc_op_type *oc_build_type(oc_program *program, const oc_named_op *op) {
  const char *colon = strrchr(op->type, ':'), *domain = op->domain;
  if (colon) domain = oc_intern(&program->pool, op->type, (size_t)(colon - op->type));
  int standard = oc_default_opset(op->dialect, domain);
  return oc_op_type_intern(program, op->dialect, domain, colon ? colon + 1 : op->type,
                           op->opset && standard ? op->opset : standard);
}

uint32_t oc_build_op(oc_linker *scope, const oc_named_op *op) {
  oc_program *program = scope->program;
  if (op->output_count > OC_MAX_OPERANDS)
    oc_fail(program->arena.guard, OPCOST_ERROR_LIMIT, "a node has at most %d outputs",
            OC_MAX_OPERANDS);
  oc_node node = {.name = op->name,
                  .type = oc_build_type(program, op),
                  .output_names = op->outputs,
                  .declared = op->declared,
                  .output_count = (uint16_t)op->output_count};
  if (!*node.name)
    node.name = oc_format(&program->arena, "%s_%zu", node.type->name, scope->graph->nodes.count);
  oc_mark_loop_node(&node);
  uint32_t index = oc_graph_add(program, scope->graph, &node);
  for (uint32_t port = 0; port < op->output_count; port++)
    define(scope, op->outputs[port], (oc_edge){index, port});
  return index;
}

void oc_build_output(oc_linker *scope, const char *name, oc_declared declared) {
  oc_terminal output = {.name = name, .declared = declared};
  if (!oc_linker_find(&output.edge, scope, name))
    oc_fail(scope->program->arena.guard, OPCOST_ERROR_INPUT, "nothing makes the output '%s'", name);
  *OC_PUSH(&scope->program->arena, scope->graph->outputs) = output;
}
