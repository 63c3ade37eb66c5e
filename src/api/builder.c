/* The C API's way to build a model node by node. */
#include <string.h>

#include "api/host_nodes.h"
#include "api/host_values.h"
#include "api/model.h"
#include "graph/order.h"

/* A graph that has been begun and not yet ended. */
typedef struct level {
  oc_linker linker;
  uint32_t latest_op; /* or OC_NONE */
  struct level *outer;
  int depth;
} level;

struct opcost_builder {
  opcost_engine *engine;
  oc_arena *arena; /* shared with the model; it has the builder and the program */
  oc_arena *names; /* holds the levels, until the model is finished */
  oc_program *program;
  level *level;
  oc_map functions;           /* by name */
  const char *scope, *device; /* of the nodes to come; interned, or NULL */
  bool open;                  /* neither failed nor finished */
};

static oc_guard *guard_of(const opcost_builder *builder) { return &builder->engine->guard; }

/* The graph may read the names of `outer`, unless that is NULL. */
static void begin_level(opcost_builder *builder, oc_graph *graph, oc_linker *outer) {
  level *inner = OC_NEW(builder->names, level, 1);
  oc_linker_init(&inner->linker, builder->program, graph, outer, builder->names);
  inner->latest_op = OC_NONE;
  inner->outer = builder->level;
  inner->depth = inner->outer ? inner->outer->depth + 1 : 0;
  if (inner->depth > OC_MAX_GRAPH_DEPTH)
    oc_fail(guard_of(builder), OPCOST_ERROR_LIMIT, "graphs nest past the limit of %d",
            OC_MAX_GRAPH_DEPTH);
  builder->level = inner;
}

typedef struct creation {
  opcost_engine *engine;
  const char *name;
  opcost_builder *builder;
} creation;

static void start_building(void *argument) {
  creation *job = argument;
  oc_arena *arena = oc_arena_shared(&job->engine->script->scratch);
  opcost_builder *builder = OC_NEW(arena, opcost_builder, 1);
  *builder = (opcost_builder){.engine = job->engine, .arena = arena, .open = true};
  builder->names = oc_arena_child(arena);
  builder->functions.arena = builder->names;
  builder->program = oc_program_new(arena, job->name);
  builder->program->format = "graph";
  builder->program->main = oc_graph_new(builder->program, "main");
  begin_level(builder, builder->program->main, NULL);
  oc_arena_retain(arena);
  job->engine->references++;
  job->builder = builder;
}

opcost_status opcost_builder_new(opcost_builder **out, opcost_engine *engine, const char *name) {
  creation job = {engine, name ? name : "graph", NULL};
  opcost_status status = oc_engine_call(engine, NULL, start_building, &job);
  *out = job.builder;
  return status;
}

void opcost_builder_free(opcost_builder *builder) {
  if (!builder) return;
  opcost_engine *engine = builder->engine;
  oc_arena_release(builder->arena);
  oc_engine_release(engine);
}

/* ---- Nodes ---- */

static void add_source(const opcost_builder *builder, oc_role role, const opcost_tensor *given) {
  oc_declared declared = oc_source_from_host(builder->program, given);
  const char *name = oc_name_from_host(builder->program, given->name);
  oc_build_source(&builder->level->linker, role, name, declared);
}

static void add_input(opcost_builder *builder, const void *input) {
  add_source(builder, OC_INPUT, input);
}

static void add_weight(opcost_builder *builder, const void *weight) {
  add_source(builder, OC_WEIGHT, weight);
}

static oc_node *latest_op(const opcost_builder *builder) {
  const level *at = builder->level;
  if (at->latest_op == OC_NONE)
    oc_fail(guard_of(builder), OPCOST_ERROR_ARGUMENT,
            "add the node first, and then its bodies and functions");
  return &at->linker.graph->nodes.items[at->latest_op];
}

static void add_node(opcost_builder *builder, const void *argument) {
  const opcost_op *op = argument;
  oc_arena *scratch = &builder->engine->script->scratch;
  level *at = builder->level;
  oc_named_op named = oc_op_from_host(builder->program, op);
  at->latest_op = oc_build_op(&at->linker, &named);
  oc_linker_begin_node(&at->linker, at->latest_op, oc_input_names(scratch, op), op->input_count);

  oc_node *node = latest_op(builder);
  node->attrs = oc_attrs_from_host(&builder->program->pool, scratch, op);
  if (builder->scope) node->scope = builder->scope;
  node->device = builder->device;
}

static void add_output(opcost_builder *builder, const void *name) {
  oc_build_output(&builder->level->linker, oc_name_from_host(builder->program, name),
                  (oc_declared){0});
}

typedef struct placing {
  const char *scope, *device;
} placing;

static void place(opcost_builder *builder, const void *argument) {
  const placing *given = argument;
  oc_pool *pool = &builder->program->pool;
  builder->scope = oc_intern_or_null(pool, given->scope);
  builder->device = oc_intern_or_null(pool, given->device);
}

/* ---- Bodies and functions ---- */

static void check_subgraph(const opcost_builder *builder, const opcost_subgraph *given) {
  oc_check_size(guard_of(builder), (const size_t *)given, OC_SIZE_UP_TO(opcost_subgraph, listed),
                "opcost_subgraph");
}

/* `list` may be NULL. */
static const oc_attr *appended(oc_pool *pool, oc_arena *scratch, const oc_attr *list,
                               const oc_attr *item) {
  size_t count = list ? list->count : 0;
  const oc_attr **items = OC_NEW(scratch, const oc_attr *, count + 1);
  for (size_t i = 0; i < count; i++) items[i] = list->items[i];
  items[count] = item;
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_LIST, count + 1, .items = items});
}

static void set_attribute(const opcost_builder *builder, const opcost_subgraph *given,
                          const oc_graph *graph) {
  oc_pool *pool = &builder->program->pool;
  oc_arena *scratch = &builder->engine->script->scratch;
  oc_node *node = latest_op(builder);
  const oc_attr *before = oc_attr_find(node->attrs, given->attribute);
  if (before && (!given->listed || before->kind != OC_ATTR_LIST))
    oc_fail(guard_of(builder), OPCOST_ERROR_ARGUMENT, "node '%s' has the attribute '%s' already",
            node->name, given->attribute);
  const oc_attr *value = oc_attr_intern(pool, &(oc_attr){OC_ATTR_GRAPH, .graph = graph});
  if (given->listed) value = appended(pool, scratch, before, value);

  OC_LIST(oc_field) fields = {0};
  const char *name = oc_intern_string(pool, given->attribute);
  *OC_PUSH(scratch, fields) = (oc_field){name, value};
  for (size_t i = 0; node->attrs && i < node->attrs->count; i++)
    if (node->attrs->fields[i].name != name) *OC_PUSH(scratch, fields) = node->attrs->fields[i];
  node->attrs = oc_attr_table(pool, fields.items, fields.count);
}

static void begin_body(opcost_builder *builder, const void *argument) {
  const opcost_subgraph *given = argument;
  check_subgraph(builder, given);
  if (!given->attribute)
    oc_fail(guard_of(builder), OPCOST_ERROR_ARGUMENT, "a body needs an attribute to be in");
  oc_graph *body = oc_graph_new(builder->program, given->name ? given->name : given->attribute);
  set_attribute(builder, given, body);
  begin_level(builder, body, &builder->level->linker);
}

static void begin_function(opcost_builder *builder, const void *name) {
  if (!name) oc_fail(guard_of(builder), OPCOST_ERROR_ARGUMENT, "a function needs a name");
  oc_entry *entry = oc_map_put(&builder->functions, name, strlen(name), NULL);
  if (entry->constant)
    oc_fail(guard_of(builder), OPCOST_ERROR_ARGUMENT, "two functions are called '%s'", entry->key);
  oc_graph *function = oc_graph_new(builder->program, name);
  function->is_function = true;
  entry->constant = function;
  begin_level(builder, function, NULL);
}

static void use_function(opcost_builder *builder, const void *argument) {
  const opcost_subgraph *given = argument;
  check_subgraph(builder, given);
  const char *name = given->name ? given->name : "";
  const oc_entry *function = oc_map_find(&builder->functions, name, strlen(name));
  if (!function)
    oc_fail(guard_of(builder), OPCOST_ERROR_ARGUMENT, "no function '%s' has been built", name);
  if (given->attribute) {
    set_attribute(builder, given, function->constant);
    return;
  }
  oc_node_extra call = {.callee = function->constant};
  latest_op(builder)->extra = oc_copy(&builder->program->arena, &call, 1, sizeof call);
}

static void end_graph(opcost_builder *builder, const void *unused) {
  (void)unused;
  const level *ended = builder->level;
  if (!ended->outer)
    oc_fail(guard_of(builder), OPCOST_ERROR_ARGUMENT, "no body or function has been begun");
  builder->level = ended->outer;
  if (ended->linker.outer) oc_linker_end_node(ended->linker.outer, builder->level->latest_op);
}

static void finish(opcost_builder *builder, const void *out) {
  if (builder->level->outer)
    oc_fail(guard_of(builder), OPCOST_ERROR_ARGUMENT, "'%s' has been begun, but not ended",
            builder->level->linker.graph->name);
  oc_arena_free(builder->names);
  oc_program_finish(builder->program);
  *(opcost_model **)out = oc_model_of(builder->engine, builder->arena, builder->program);
}

/* ---- The calls ---- */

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
    oc_fail(guard_of(builder), OPCOST_ERROR_ARGUMENT, "the builder has failed or finished");
  builder->open = false;
  call->step(builder, call->argument);
  builder->open = call->step != finish;
}

static opcost_status build(opcost_builder *builder, builder_step *step, const void *argument) {
  builder_call call = {builder, step, argument};
  return oc_engine_call(builder->engine, builder->program->name, run_step, &call);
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

opcost_status opcost_builder_begin_body(opcost_builder *builder, const opcost_subgraph *body) {
  return build(builder, begin_body, body);
}

opcost_status opcost_builder_begin_function(opcost_builder *builder, const char *name) {
  return build(builder, begin_function, name);
}

opcost_status opcost_builder_end(opcost_builder *builder) {
  return build(builder, end_graph, NULL);
}

opcost_status opcost_builder_use_function(opcost_builder *builder, const opcost_subgraph *use) {
  return build(builder, use_function, use);
}

opcost_status opcost_builder_finish(opcost_model **out, opcost_builder *builder) {
  *out = NULL;
  return build(builder, finish, (const void *)out);
}
