#include "api/host_nodes.h"

#include <string.h>

#include "api/host_values.h"

const char *oc_name_from_host(oc_program *program, const char *name) {
  return name ? oc_program_name(program, name, strlen(name)) : "";
}

static oc_declared declare(oc_program *program, const opcost_tensor *given) {
  if (!given->dtype) return (oc_declared){0};
  const oc_tensor *tensor =
      oc_tensor_anonymous(&program->pool, oc_tensor_from_host(&program->pool, given));
  if (!given->dim_names || tensor->rank <= 0) return (oc_declared){.tensor = tensor};
  const char **names = OC_NEW(&program->arena, const char *, (size_t)tensor->rank);
  for (int i = 0; i < tensor->rank; i++)
    if (given->dim_names[i]) names[i] = oc_intern_string(&program->pool, given->dim_names[i]);
  return (oc_declared){.tensor = tensor, .dim_names = names};
}

oc_named_op oc_op_from_host(oc_program *program, const opcost_op *op) {
  oc_check_op(program->arena.guard, op);
  const char **outputs = OC_NEW(&program->arena, const char *, op->output_count);
  oc_declared *declared = OC_NEW(&program->arena, oc_declared, op->output_count);
  for (size_t i = 0; i < op->output_count; i++) {
    outputs[i] = oc_name_from_host(program, op->outputs[i].name);
    declared[i] = declare(program, &op->outputs[i]);
  }
  return (oc_named_op){.name = oc_name_from_host(program, op->name),
                       .type = op->type,
                       .domain = op->domain ? op->domain : "",
                       .dialect = op->dialect,
                       .opset = op->opset,
                       .outputs = outputs,
                       .declared = declared,
                       .output_count = op->output_count};
}

oc_declared oc_source_from_host(oc_program *program, const opcost_tensor *given) {
  if (!given || !given->name || !given->dtype)
    oc_fail(program->arena.guard, OPCOST_ERROR_ARGUMENT,
            "an input or a weight needs a name and a dtype");
  return declare(program, given);
}

const char *const *oc_input_names(oc_arena *scratch, const opcost_op *op) {
  const char **names = OC_NEW(scratch, const char *, op->input_count);
  for (size_t i = 0; i < op->input_count; i++)
    names[i] = op->inputs[i].name ? op->inputs[i].name : "";
  return names;
}

void oc_check_size(oc_guard *guard, const size_t *size, size_t least, const char *type) {
  if (!size || *size < least)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "an %s's size must be set to its sizeof", type);
}
