/* Models: reading, copying and freeing them. */
#include "api/model.h"

#include <stdlib.h>
#include <string.h>

#include "opcost_lua.h"
#include "read/read.h"
#include "script/graph_table.h"

/* Each replacement looks through those that wait, so their list stays short. */
enum { MOST_WAITING_REPLACEMENTS = 1024 };

static oc_arena *scratch_of(const opcost_engine *engine) { return &engine->script->scratch; }

/* An arena for bindings. */
static oc_arena *arena_holding(const opcost_engine *engine, const oc_version *version) {
  oc_arena *arena = oc_arena_shared(scratch_of(engine));
  oc_arena_hold(arena, version->arena);
  return arena;
}

static opcost_model *new_model(opcost_engine *engine, const oc_version *version,
                               oc_bindings *bindings, oc_measurements *measurements) {
  opcost_model *model = malloc(sizeof *model);
  if (!model) oc_fail(&engine->guard, OPCOST_ERROR_MEMORY, "out of memory");
  *model = (opcost_model){.engine = engine,
                          .name = version->original->name,
                          .version = version,
                          .bindings = bindings,
                          .measurements = measurements,
                          .arena = {.guard = &engine->guard},
                          .references = 1};
  bindings->measurements = measurements;
  oc_arena_retain(bindings->arena);
  oc_arena_retain(measurements->arena);
  engine->references++;
  return model;
}

opcost_model *oc_model_of(opcost_engine *engine, oc_arena *arena, const oc_program *program) {
  const oc_version *version = oc_first_version(scratch_of(engine), arena, program);
  oc_bindings *bindings = oc_bindings_new(arena_holding(engine, version), program);
  return new_model(engine, version, bindings, oc_shared_measurements(scratch_of(engine)));
}

typedef struct creation {
  opcost_model *model;
  opcost_engine *engine;
  const char *name;
  void (*fill)(oc_program *, void *);
  void *argument;
} creation;

static void build(void *argument) {
  creation *job = argument;
  oc_arena *arena = oc_arena_shared(scratch_of(job->engine));
  oc_program *program = oc_program_new(arena, job->name);
  job->fill(program, job->argument);
  job->model = oc_model_of(job->engine, arena, program);
}

opcost_status oc_model_new(opcost_model **out, opcost_engine *engine, const char *name,
                           void (*fill)(oc_program *, void *), void *argument) {
  creation job = {NULL, engine, name, fill, argument};
  opcost_status status = oc_engine_call(engine, NULL, build, &job);
  *out = job.model;
  return status;
}

static oc_bindings *bindings_for(const opcost_model *model, const oc_version *version) {
  oc_arena *arena = arena_holding(model->engine, version);
  return oc_bindings_copy(arena, model->bindings, version->program);
}

static void set_bindings(opcost_model *model, oc_bindings *bindings) {
  oc_forget_analyses(&model->analyses);
  oc_arena_retain(bindings->arena);
  oc_arena_release(model->bindings->arena);
  model->bindings = bindings;
}

void oc_set_version(opcost_model *model, const oc_version *version) {
  oc_bindings *bindings = bindings_for(model, version);
  oc_copy_fetches(bindings, model->bindings);
  set_bindings(model, bindings);
  model->version = version;
  model->replacements = NULL;
}

static void put_in_replacements(opcost_model *model, const oc_replacement *latest) {
  oc_arena *scratch = oc_arena_child(scratch_of(model->engine));
  oc_edit edit = oc_edit_of(model->version, scratch);
  oc_program *copy = NULL;
  const oc_version *next = oc_next_version(&copy, &edit, model->version, latest);
  oc_end_edit(copy, &edit);
  oc_set_version(model, next);
  oc_arena_free(scratch);
}

void oc_add_replacement(opcost_model *model, const oc_replacement *latest) {
  if (oc_can_wait(latest) && latest->count <= MOST_WAITING_REPLACEMENTS)
    model->replacements = latest;
  else
    put_in_replacements(model, latest);
}

const oc_program *oc_current_program(opcost_model *model) {
  if (model->replacements) put_in_replacements(model, model->replacements);
  return model->version->program;
}

static void clear_fetches(void *argument) {
  opcost_model *model = argument;
  if (model->bindings->fetches.count) set_bindings(model, bindings_for(model, model->version));
}

opcost_status opcost_model_clear_fetches(opcost_model *model) {
  return oc_engine_call(model->engine, model->name, clear_fetches, model);
}

void oc_bound_cache(opcost_model *model) {
  if (!oc_cache_is_full(model->version->cache)) return;
  oc_arena *scratch = oc_arena_child(scratch_of(model->engine));
  oc_set_version(model, oc_renewed_version(scratch, model->version, model->replacements));
  oc_arena_free(scratch);
}

/* NULL if it needs the replacements to be in the program. */
static oc_analysis *analyse(opcost_model *model) {
  oc_analysis_request request = {.bindings = model->bindings,
                                 .replacements = model->replacements,
                                 .cache = model->version->cache,
                                 .script = model->engine->script,
                                 .settings = oc_engine_settings(model->engine)};
  return oc_analyse(&model->analyses, &request);
}

oc_analysis *oc_analyse_model(opcost_model *model) {
  oc_bound_cache(model);
  oc_analysis *analysis = analyse(model);
  if (analysis) return analysis;
  put_in_replacements(model, model->replacements);
  return analyse(model);
}

typedef struct copying {
  opcost_model *original, *copy;
} copying;

static void copy_model(void *argument) {
  copying *job = argument;
  opcost_model *original = job->original;
  opcost_engine *engine = original->engine;
  oc_bound_cache(original); /* or each copy of a model that is only copied would start a new one */
  oc_bindings *bindings = bindings_for(original, original->version);
  oc_copy_fetches(bindings, original->bindings);
  oc_measurements *measurements = oc_shared_measurements(scratch_of(engine));
  oc_add_measurements(measurements, original->measurements);
  job->copy = new_model(engine, original->version, bindings, measurements);
  job->copy->replacements = original->replacements;
  if (bindings->rewrites) {
    bindings->rewrites = job->copy;
    oc_copy_rewrites(engine->script, job->copy, original);
  } else {
    oc_share_analysis(&job->copy->analyses, &original->analyses, bindings, scratch_of(engine));
  }
}

opcost_status opcost_model_copy(opcost_model **out, opcost_model *model) {
  copying job = {model, NULL};
  opcost_status status = oc_engine_call(model->engine, model->name, copy_model, &job);
  if (status != OPCOST_OK) opcost_model_free(job.copy);
  *out = status == OPCOST_OK ? job.copy : NULL;
  return status;
}

void oc_model_release(opcost_model *model) {
  if (--model->references) return;
  oc_arena_free(&model->arena);
  oc_arena_release(model->bindings->arena);
  oc_arena_release(model->measurements->arena);
  oc_engine_release(model->engine);
  free(model);
}

void opcost_model_free(opcost_model *model) {
  if (!model) return;
  oc_script *script = model->engine->script;
  if (script && model->bindings->rewrites) oc_forget_rewrites(script, model);
  oc_forget_analyses(&model->analyses);
  oc_model_release(model);
}

opcost_engine *opcost_model_engine(const opcost_model *model) {
  return model->engine->script ? model->engine : NULL;
}

size_t opcost_model_memory(const opcost_model *model) {
  size_t own_bytes = model->bindings->arena->held + model->measurements->arena->held;
  return own_bytes + oc_version_bytes(model->version) + oc_analyses_bytes(&model->analyses);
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
