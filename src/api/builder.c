/* The C API's way to build a model node by node. */
#include <string.h>

#include "api/host_values.h"
#include "api/model.h"
#include "graph/named_nodes.h"
#include "graph/order.h"

/* It lives in its model's arena, and holds one of the model's references. */
struct opcost_builder {
  opcost_model *model;
  oc_linker scope;
  bool open; /* neither failed nor finished */
};

static void start_building(oc_program *program, void *out) {
  opcost_builder *builder = *(opcost_builder **)out = OC_NEW(&program->arena, opcost_builder, 1);
  program->format = "graph";
  program->main = oc_graph_new(program, "main");
  oc_linker_init(&builder->scope, program, program->main, NULL, oc_arena_child(&program->arena));
}

opcost_status opcost_builder_new(opcost_builder **out, opcost_engine *engine, const char *name) {
  opcost_model *model = NULL;
  opcost_status status =
      oc_model_new(&model, engine, name ? name : "graph", start_building, (void *)out);
  if (status != OPCOST_OK)
    *out = NULL;
  else
    (*out)->model = model, (*out)->open = true;
  return status;
}

void opcost_builder_free(opcost_builder *builder) {
  if (builder) oc_model_release(builder->model);
}

static const char *copy_name(oc_program *program, const char *name) {
  return name ? oc_program_name(program, name, strlen(name)) : "";
}

static oc_declared declare(oc_program *program, const opcost_tensor *given) {
  if (!given->dtype) return (oc_declared){0};
  const oc_tensor *tensor =
      oc_tensor_anonymous(&program->pool, oc_tensor_from_host(&program->pool, given));
  if (!given->dim_names || tensor->rank <= 0) return (oc_declared){tensor, NULL};
  const char **names = OC_NEW(&program->arena, const char *, (size_t)tensor->rank);
  for (int i = 0; i < tensor->rank; i++)
    if (given->dim_names[i]) names[i] = oc_intern_string(&program->pool, given->dim_names[i]);
  return (oc_declared){tensor, names};
}

static void add_source(oc_linker *scope, oc_role role, const opcost_tensor *given) {
  if (!given || !given->name || !given->dtype)
    oc_fail(scope->program->arena.guard, OPCOST_ERROR_ARGUMENT,
            "an input or a weight needs a name and a dtype");
  oc_build_source(scope, role, copy_name(scope->program, given->name),
                  declare(scope->program, given));
}

static void add_node(oc_linker *scope, oc_arena *scratch, const opcost_op *op) {
  oc_program *program = scope->program;
  oc_check_op(scratch->guard, op);
  const char **inputs = OC_NEW(scratch, const char *, op->input_count);
  const char **outputs = OC_NEW(&program->arena, const char *, op->output_count);
  oc_declared *declared = OC_NEW(&program->arena, oc_declared, op->output_count);
  for (size_t i = 0; i < op->input_count; i++)
    inputs[i] = op->inputs[i].name ? op->inputs[i].name : "";
  for (size_t i = 0; i < op->output_count; i++) {
    outputs[i] = copy_name(program, op->outputs[i].name);
    declared[i] = declare(program, &op->outputs[i]);
  }
  uint32_t node = oc_build_op(
      scope, &(oc_named_op){copy_name(program, op->name), op->type, op->domain ? op->domain : "",
                            op->dialect, op->opset, outputs, declared, op->output_count});
  oc_linker_begin_node(scope, node, inputs, op->input_count);
  program->main->nodes.items[node].attrs = oc_attrs_from_host(&program->pool, scratch, op);
}

typedef struct addition {
  enum { INPUT, WEIGHT, NODE, OUTPUT, FINISH } kind;
  const void *what;
  opcost_builder *builder;
} addition;

static void apply_addition(void *argument) {
  const addition *a = argument;
  opcost_model *model = a->builder->model;
  oc_linker *scope = &a->builder->scope;
  if (!a->builder->open)
    oc_fail(&model->engine->guard, OPCOST_ERROR_ARGUMENT, "the builder has failed or finished");
  a->builder->open = false;
  switch (a->kind) {
  case INPUT: add_source(scope, OC_INPUT, a->what); break;
  case WEIGHT: add_source(scope, OC_WEIGHT, a->what); break;
  case NODE: add_node(scope, &model->engine->script->scratch, a->what); break;
  case OUTPUT: oc_build_output(scope, copy_name(&model->program, a->what), (oc_declared){0}); break;
  case FINISH:
    oc_arena_free(scope->names.arena);
    oc_program_finish(&model->program);
    oc_bindings_init(&model->bindings, &model->program);
    return;
  }
  a->builder->open = true;
}

static opcost_status add(opcost_builder *builder, addition a) {
  a.builder = builder;
  return oc_engine_call(builder->model->engine, builder->model->program.name, apply_addition, &a);
}

opcost_status opcost_builder_add_input(opcost_builder *builder, const opcost_tensor *input) {
  return add(builder, (addition){INPUT, .what = input});
}

opcost_status opcost_builder_add_weight(opcost_builder *builder, const opcost_tensor *weight) {
  return add(builder, (addition){WEIGHT, .what = weight});
}

opcost_status opcost_builder_add_node(opcost_builder *builder, const opcost_op *op) {
  return add(builder, (addition){NODE, .what = op});
}

opcost_status opcost_builder_add_output(opcost_builder *builder, const char *name) {
  return add(builder, (addition){OUTPUT, .what = name});
}

opcost_status opcost_builder_finish(opcost_model **out, opcost_builder *builder) {
  opcost_status status = add(builder, (addition){.kind = FINISH});
  *out = status == OPCOST_OK ? builder->model : NULL;
  if (*out) builder->model->references++;
  return status;
}
