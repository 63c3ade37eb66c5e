/* The C API's way to build a model node by node. */
#include <string.h>

#include "api/host_values.h"
#include "api/model.h"
#include "graph/named_nodes.h"
#include "graph/order.h"

/* It lives in its model's arena, and holds one of the model's references. */
struct opcost_builder {
  opcost_model *model;
  oc_linker linker;
  const char *scope, *device; /* of the nodes to come; interned, or NULL */
  bool open;                  /* neither failed nor finished */
};

static void start_building(oc_program *program, void *out) {
  opcost_builder *builder = OC_NEW(&program->arena, opcost_builder, 1);
  *(opcost_builder **)out = builder;
  program->format = "graph";
  program->main = oc_graph_new(program, "main");
  oc_linker_init(&builder->linker, program, program->main, NULL, oc_arena_child(&program->arena));
}

opcost_status opcost_builder_new(opcost_builder **out, opcost_engine *engine, const char *name) {
  opcost_model *model = NULL;
  opcost_status status =
      oc_model_new(&model, engine, name ? name : "graph", start_building, (void *)out);
  if (status != OPCOST_OK) {
    *out = NULL;
    return status;
  }
  (*out)->model = model;
  (*out)->open = true;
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
  if (!given->dim_names || tensor->rank <= 0) return (oc_declared){.tensor = tensor};
  const char **names = OC_NEW(&program->arena, const char *, (size_t)tensor->rank);
  for (int i = 0; i < tensor->rank; i++)
    if (given->dim_names[i]) names[i] = oc_intern_string(&program->pool, given->dim_names[i]);
  return (oc_declared){.tensor = tensor, .dim_names = names};
}

static void add_source(oc_linker *linker, oc_role role, const opcost_tensor *given) {
  if (!given || !given->name || !given->dtype)
    oc_fail(linker->program->arena.guard, OPCOST_ERROR_ARGUMENT,
            "an input or a weight needs a name and a dtype");
  oc_build_source(linker, role, copy_name(linker->program, given->name),
                  declare(linker->program, given));
}

static void add_input(opcost_builder *builder, const void *input) {
  add_source(&builder->linker, OC_INPUT, input);
}

static void add_weight(opcost_builder *builder, const void *weight) {
  add_source(&builder->linker, OC_WEIGHT, weight);
}

static oc_named_op named_op(oc_program *program, const opcost_op *op) {
  const char **outputs = OC_NEW(&program->arena, const char *, op->output_count);
  oc_declared *declared = OC_NEW(&program->arena, oc_declared, op->output_count);
  for (size_t i = 0; i < op->output_count; i++) {
    outputs[i] = copy_name(program, op->outputs[i].name);
    declared[i] = declare(program, &op->outputs[i]);
  }
  return (oc_named_op){.name = copy_name(program, op->name),
                       .type = op->type,
                       .domain = op->domain ? op->domain : "",
                       .dialect = op->dialect,
                       .opset = op->opset,
                       .outputs = outputs,
                       .declared = declared,
                       .output_count = op->output_count};
}

static void add_node(opcost_builder *builder, const void *argument) {
  const opcost_op *op = argument;
  oc_program *program = &builder->model->program;
  oc_arena *scratch = &builder->model->engine->script->scratch;
  oc_check_op(scratch->guard, op);
  const char **inputs = OC_NEW(scratch, const char *, op->input_count);
  for (size_t i = 0; i < op->input_count; i++)
    inputs[i] = op->inputs[i].name ? op->inputs[i].name : "";
  oc_named_op named = named_op(program, op);
  uint32_t index = oc_build_op(&builder->linker, &named);
  oc_linker_begin_node(&builder->linker, index, inputs, op->input_count);

  oc_node *node = &program->main->nodes.items[index];
  node->attrs = oc_attrs_from_host(&program->pool, scratch, op);
  if (builder->scope) node->scope = builder->scope;
  node->device = builder->device;
}

static void add_output(opcost_builder *builder, const void *name) {
  oc_build_output(&builder->linker, copy_name(&builder->model->program, name), (oc_declared){0});
}

typedef struct placing {
  const char *scope, *device;
} placing;

static void place(opcost_builder *builder, const void *argument) {
  const placing *given = argument;
  oc_pool *pool = &builder->model->program.pool;
  builder->scope = given->scope ? oc_intern_string(pool, given->scope) : NULL;
  builder->device = given->device ? oc_intern_string(pool, given->device) : NULL;
}

static void finish(opcost_builder *builder, const void *unused) {
  (void)unused;
  opcost_model *model = builder->model;
  oc_arena_free(builder->linker.names.arena);
  oc_program_finish(&model->program);
  oc_bindings_init(&model->bindings, &model->program);
}

typedef void builder_step(opcost_builder *builder, const void *argument);

typedef struct builder_call {
  opcost_builder *builder;
  builder_step *step;
  const void *argument;
} builder_call;

/* The builder is closed during a step, so one that fails leaves it closed. */
static void run_step(void *argument) {
  const builder_call *call = argument;
  opcost_builder *builder = call->builder;
  if (!builder->open)
    oc_fail(&builder->model->engine->guard, OPCOST_ERROR_ARGUMENT,
            "the builder has failed or finished");
  builder->open = false;
  call->step(builder, call->argument);
  builder->open = call->step != finish;
}

static opcost_status build(opcost_builder *builder, builder_step *step, const void *argument) {
  opcost_model *model = builder->model;
  builder_call call = {builder, step, argument};
  return oc_engine_call(model->engine, model->program.name, run_step, &call);
}

opcost_status opcost_builder_add_input(opcost_builder *builder, const opcost_tensor *input) {
  return build(builder, add_input, input);
}

opcost_status opcost_builder_add_weight(opcost_builder *builder, const opcost_tensor *weight) {
  return build(builder, add_weight, weight);
}

opcost_status opcost_builder_add_node(opcost_builder *builder, const opcost_op *op) {
  return build(builder, add_node, op);
}

opcost_status opcost_builder_place(opcost_builder *builder, const char *scope, const char *device) {
  return build(builder, place, &(placing){scope, device});
}

opcost_status opcost_builder_add_output(opcost_builder *builder, const char *name) {
  return build(builder, add_output, name);
}

opcost_status opcost_builder_finish(opcost_model **out, opcost_builder *builder) {
  opcost_status status = build(builder, finish, NULL);
  *out = status == OPCOST_OK ? builder->model : NULL;
  if (*out) builder->model->references++;
  return status;
}
