#include "graph/named_nodes.h"

#include <string.h>

#include "graph/scope.h"

static void define(oc_linker *linker, const char *name, oc_edge edge) {
  if (*name && !oc_linker_define(linker, name, edge))
    oc_fail(linker->program->arena.guard, OPCOST_ERROR_INPUT, "two tensors are called '%s'", name);
}

void oc_build_source(oc_linker *linker, oc_role role, const char *name, oc_declared declared) {
  oc_program *program = linker->program;
  oc_edge edge = {oc_graph_add_source(program, linker->graph, role, name, declared), 0};
  define(linker, name, edge);
  if (role != OC_INPUT) return;
  *OC_PUSH(&program->arena, linker->graph->inputs) = edge.node;
  if (linker->graph == program->main)
    *OC_PUSH(&program->arena, program->feeds) = (oc_terminal){.name = name, .edge = edge};
}

const oc_op_type *oc_build_type(oc_program *program, const oc_named_op *op) {
  const char *domain = op->domain;
  const char *name = op->type;
  const char *colon = strrchr(op->type, ':');
  if (colon) {
    domain = oc_intern(&program->pool, op->type, (size_t)(colon - op->type));
    name = colon + 1;
  }
  int opset = oc_default_opset(op->dialect, domain);
  bool has_opsets = opset != 0;
  if (has_opsets && op->opset) opset = op->opset;
  return oc_op_type_intern(program, op->dialect, domain, name, opset);
}

uint32_t oc_build_op(oc_linker *linker, const oc_named_op *op) {
  oc_program *program = linker->program;
  if (op->output_count > OC_MAX_OPERANDS)
    oc_fail(program->arena.guard, OPCOST_ERROR_LIMIT, "a node has at most %d outputs",
            OC_MAX_OPERANDS);
  oc_node node = {.name = op->name,
                  .type = oc_build_type(program, op),
                  .output_names = op->outputs,
                  .declared = op->declared,
                  .output_count = (uint16_t)op->output_count};
  if (!*node.name)
    node.name = oc_format(&program->arena, "%s_%zu", node.type->name, linker->graph->nodes.count);
  node.scope = oc_scope_of_name(&program->pool, node.name);
  oc_mark_loop_node(&node);
  uint32_t index = oc_graph_add(program, linker->graph, &node);
  for (uint32_t port = 0; port < op->output_count; port++)
    define(linker, op->outputs[port], (oc_edge){index, port});
  return index;
}

void oc_build_output(oc_linker *linker, const char *name, oc_declared declared) {
  oc_terminal output = {.name = name, .declared = declared};
  if (!oc_linker_find(&output.edge, linker, name))
    oc_fail(linker->program->arena.guard, OPCOST_ERROR_INPUT, "nothing makes the output '%s'",
            name);
  *OC_PUSH(&linker->program->arena, linker->graph->outputs) = output;
}
