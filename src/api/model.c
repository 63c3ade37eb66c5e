/* Models: reading them, and what a caller binds. */
#include "api/model.h"

#include <stdlib.h>
#include <string.h>

#include "opcost_lua.h"
#include "passes/dim_formulas.h"
#include "passes/input_patterns.h"
#include "read/read.h"
#include "script/graph_table.h"

typedef struct creation {
  opcost_model *model;
  opcost_engine *engine;
  const char *name;
  void (*fill)(oc_program *, void *);
  void *argument;
} creation;

static void build(void *argument) {
  creation *job = argument;
  opcost_model *model = job->model = calloc(1, sizeof *model);
  if (!model) oc_fail(&job->engine->guard, OPCOST_ERROR_MEMORY, "out of memory");
  model->engine = job->engine;
  model->engine->references++;
  model->references = 1;
  oc_program_init(&model->program, &job->engine->guard, job->name);
  model->measurements = oc_no_measurements(&model->program.arena);
  job->fill(&model->program, job->argument);
  oc_bindings_init(&model->bindings, &model->program);
  model->bindings.measurements = &model->measurements;
}

opcost_status oc_model_new(opcost_model **out, opcost_engine *engine, const char *name,
                           void (*fill)(oc_program *, void *), void *argument) {
  creation job = {NULL, engine, name, fill, argument};
  opcost_status status = oc_engine_call(engine, NULL, build, &job);
  if (status != OPCOST_OK) opcost_model_free(job.model);
  *out = status == OPCOST_OK ? job.model : NULL;
  return status;
}

void oc_model_release(opcost_model *model) {
  if (--model->references) return;
  oc_arena_free(&model->program.arena);
  oc_engine_release(model->engine);
  free(model);
}

void oc_forget_analysis(opcost_model *model) {
  oc_analysis_release(model->analysis);
  model->analysis = NULL;
}

void opcost_model_free(opcost_model *model) {
  if (!model) return;
  oc_script *script = model->engine->script;
  if (script && model->bindings.rewrites) oc_forget_rewrites(script, model);
  oc_forget_analysis(model);
  oc_model_release(model);
}

opcost_engine *opcost_model_engine(const opcost_model *model) {
  return model->engine->script ? model->engine : NULL;
}

size_t opcost_model_memory(const opcost_model *model) {
  size_t analysis_bytes = model->analysis ? model->analysis->arena.held : 0;
  return model->program.arena.held + analysis_bytes;
}

typedef struct source {
  const char *path; /* or NULL for the bytes */
  oc_bytes_view bytes;
  opcost_read_options options;
} source;

static void read_source(oc_program *program, void *argument) {
  const source *s = argument;
  oc_read_options options = {s->options.signature, s->options.tags, s->options.tag_count};
  if (s->path)
    oc_read_path(program, s->path, &options);
  else
    oc_read_memory(program, s->bytes, &options);
}

static opcost_status read_model(opcost_model **out, opcost_engine *engine, source s,
                                const opcost_read_options *options) {
  if (options) s.options = *options;
  const char *name = s.options.name;
  if (!name) name = s.path ? s.path : "model";
  return oc_model_new(out, engine, name, read_source, &s);
}

opcost_status opcost_model_open(opcost_model **out, opcost_engine *engine, const char *path,
                                const opcost_read_options *options) {
  return read_model(out, engine, (source){.path = path ? path : ""}, options);
}

opcost_status opcost_model_read(opcost_model **out, opcost_engine *engine, const void *bytes,
                                size_t size, const opcost_read_options *options) {
  return read_model(out, engine, (source){.bytes = {bytes, bytes ? size : 0}}, options);
}

typedef struct graph_table {
  opcost_engine *engine;
  lua_State *host;
  int index;
} graph_table;

static void read_graph_table(oc_program *program, void *argument) {
  const graph_table *table = argument;
  oc_script *script = table->engine->script;
  if (!lua_istable(table->host, table->index))
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "a graph must be a table");
  lua_pushvalue(table->host, table->index);
  lua_xmove(table->host, script->L, 1);
  oc_read_graph_table(script, program);
}

opcost_status opcost_lua_model_new(opcost_model **out, opcost_engine *engine, const char *name,
                                   lua_State *L, int index) {
  graph_table table = {engine, L, index};
  return oc_model_new(out, engine, name ? name : "graph", read_graph_table, &table);
}

typedef struct change {
  enum { DIM, FORMULA, INPUT, VALUE, FETCH, DONATE, MEASURE, MEASURE_FILE, MEASURE_BYTES } kind;
  const char *name;
  int64_t number;
  const char *formula;
  const opcost_tensor *tensor;
  oc_bytes_view bytes;
  opcost_model *model;
} change;

static void apply_change(void *argument) {
  const change *c = argument;
  opcost_model *model = c->model;
  oc_guard *guard = &model->engine->guard;
  if (!c->name) oc_fail(guard, OPCOST_ERROR_ARGUMENT, "a name is missing");
  if (c->kind == MEASURE && c->number < 0)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "the time of node '%s' is negative", c->name);
  switch (c->kind) {
  case DIM: oc_bind_dim(&model->bindings, c->name, c->number); break;
  case FORMULA: oc_bind_dim_formula(&model->bindings, c->name, c->formula); break;
  case INPUT: oc_bind_matching_inputs(&model->bindings, c->tensor); break;
  case VALUE: oc_bind_value(&model->bindings, c->tensor); break;
  case FETCH: oc_bind_fetch(&model->bindings, c->name); break;
  case DONATE: oc_donate_matching_inputs(&model->bindings, c->name); return;
  case MEASURE: oc_add_measured_time(&model->measurements, c->name, c->number); return;
  case MEASURE_FILE: oc_read_measurements(&model->measurements, c->name); break;
  case MEASURE_BYTES: oc_read_measured_bytes(&model->measurements, c->bytes, c->name); break;
  }
  oc_forget_analysis(model);
}

static opcost_status apply(opcost_model *model, change c) {
  c.model = model;
  bool names_own_file = c.kind == MEASURE_FILE || c.kind == MEASURE_BYTES;
  return oc_engine_call(model->engine, names_own_file ? NULL : model->program.name, apply_change,
                        &c);
}

opcost_status opcost_model_bind_dim(opcost_model *model, const char *name, int64_t size) {
  return apply(model, (change){DIM, name, .number = size});
}

opcost_status opcost_model_bind_dim_formula(opcost_model *model, const char *name,
                                            const char *formula) {
  return apply(model, (change){FORMULA, name, .formula = formula ? formula : ""});
}

opcost_status opcost_model_set_input(opcost_model *model, const opcost_tensor *input) {
  return apply(model, (change){INPUT, input ? input->name : NULL, .tensor = input});
}

opcost_status opcost_model_set_value(opcost_model *model, const opcost_tensor *input) {
  return apply(model, (change){VALUE, input ? input->name : NULL, .tensor = input});
}

opcost_status opcost_model_fetch(opcost_model *model, const char *name) {
  return apply(model, (change){FETCH, .name = name});
}

opcost_status opcost_model_donate(opcost_model *model, const char *name) {
  return apply(model, (change){DONATE, .name = name});
}

opcost_status opcost_model_measure(opcost_model *model, const char *node, int64_t time_ns) {
  return apply(model, (change){MEASURE, node, .number = time_ns});
}

opcost_status opcost_model_measure_file(opcost_model *model, const char *path) {
  return apply(model, (change){MEASURE_FILE, .name = path});
}

opcost_status opcost_model_read_measurements(opcost_model *model, const void *bytes, size_t size,
                                             const char *name) {
  oc_bytes_view view = {bytes, bytes ? size : 0};
  return apply(model, (change){MEASURE_BYTES, name ? name : "measurements", .bytes = view});
}
