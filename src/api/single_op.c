/* The calls that estimate ops with no model around them. */
#include <stdio.h>
#include <string.h>

#include "api/host_values.h"
#include "api/nodes.h"
#include "api/op_cache.h"
#include "graph/named_nodes.h"
#include "opcost_lua.h"
#include "passes/single_op.h"
#include "script/op_table.h"
#include "script/state.h"

static bool needs_graph(const opcost_op_options *options) {
  return options->infer || options->in_graph;
}

static opcost_op_options read_options(oc_guard *guard, const opcost_op_options *given) {
  if (!given) return (opcost_op_options){0};
  if (given->size < sizeof *given)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "the options' size must be set to their sizeof");
  return *given;
}

static const opcost_tensor *view_tensors(oc_arena *arena, const oc_tensor *const *tensors,
                                         size_t count) {
  opcost_tensor *views = OC_NEW(arena, opcost_tensor, count);
  for (size_t i = 0; i < count; i++) views[i] = oc_tensor_for_host(arena, tensors[i]);
  return views;
}

static void add_tensors(opcost_node *node, oc_arena *arena, const oc_single_op *op) {
  node->input_count = op->node.input_count;
  node->inputs = view_tensors(arena, op->inputs, node->input_count);
  node->output_count = op->node.output_count;
  node->outputs = view_tensors(arena, op->outputs, node->output_count);
}

/* The node's texts belong to the op's program, or to the scratch arena. */
static void estimate(opcost_node *out, opcost_engine *engine, oc_single_op *op,
                     const opcost_op_options *options) {
  oc_script *script = engine->script;
  const oc_settings *settings = oc_engine_settings(engine);
  if (!op->op_rules)
    op->op_rules = OC_NEW(&script->scratch, oc_op_rules, op->program->op_types.entries.count);
  op->weights = options->weights;
  uint32_t step = 0;
  const oc_estimate *result = NULL;
  if (options->in_graph) {
    result = oc_estimate_in_graph(&step, op, script, settings);
  } else {
    if (options->infer) oc_infer_single_op(op, script, settings);
    result = oc_estimate_record(op, script, settings);
  }
  oc_view_step(out, NULL, result, step);
  out->scope = NULL; /* it would come from the name, and ops of any name share a result */
}

/* ---- A host's structs ---- */

typedef struct request {
  opcost_engine *engine;
  oc_op_cache **cache; /* made when first needed */
  const opcost_op *op;
  const opcost_op_options *options;
  opcost_node *result;
  oc_op_key *key;
} request;

/* All but its attributes and its tensors. */
static oc_single_op *begin_op(oc_program *program, oc_arena *scratch, const opcost_op *given) {
  oc_named_op named = {.type = given->type,
                       .domain = given->domain ? given->domain : "",
                       .dialect = given->dialect,
                       .opset = given->opset};
  oc_single_op *op = OC_NEW(scratch, oc_single_op, 1);
  op->program = program;
  op->node.name = given->name ? given->name : given->type;
  op->node.type = oc_build_type(program, &named);
  op->node.input_count = (uint32_t)given->input_count;
  op->node.output_count = (uint16_t)given->output_count;
  op->inputs = OC_NEW(scratch, const oc_tensor *, given->input_count + given->output_count);
  op->outputs = op->inputs + given->input_count;
  return op;
}

/* For a graph, in which all is interned. */
static oc_single_op *copy_op(oc_arena *scratch, const opcost_op *given) {
  oc_single_op *op = begin_op(oc_program_new(scratch, "op"), scratch, given);
  oc_pool *pool = &op->program->pool;
  op->node.attrs = oc_attrs_from_host(pool, scratch, given);
  for (size_t i = 0; i < given->input_count; i++)
    op->inputs[i] = oc_tensor_from_host(pool, &given->inputs[i]);
  for (size_t i = 0; i < given->output_count; i++)
    op->outputs[i] = oc_tensor_from_host(pool, &given->outputs[i]);
  return op;
}

/* For an op record, which may point to the host's arrays. */
static oc_single_op *borrow_op(oc_op_cache *cache, oc_arena *scratch, const opcost_op *given) {
  oc_single_op *op = begin_op(&cache->program, scratch, given);
  op->node.attrs = oc_borrow_attrs(&cache->program.pool, scratch, given);
  oc_borrow_tensors(op->inputs, scratch, &cache->dtypes, given->inputs, given->input_count);
  oc_borrow_tensors(op->outputs, scratch, &cache->dtypes, given->outputs, given->output_count);
  return op;
}

static void move_texts(opcost_node *node, oc_pool *pool) {
  for (const opcost_field *field = opcost_fields(OPCOST_STRUCT_NODE); field->name; field++) {
    if (field->kind != OPCOST_FIELD_TEXT) continue;
    const char **text = (const char **)((char *)node + field->offset);
    if (*text) *text = oc_intern_string(pool, *text);
  }
}

/* Fills a node that points only into the cache. Returns whether a rule read the op's name. */
static bool work_out(opcost_node *node, oc_op_cache *cache, const request *job) {
  opcost_engine *engine = job->engine;
  oc_arena *scratch = &engine->script->scratch;
  oc_single_op *op = NULL;
  if (needs_graph(job->options)) {
    op = copy_op(scratch, job->op);
    estimate(node, engine, op, job->options);
    move_texts(node, &cache->program.pool);
    add_tensors(node, &cache->program.arena, op);
  } else {
    op = borrow_op(cache, scratch, job->op);
    op->op_rules = oc_cached_op_rules(cache, &engine->settings);
    estimate(node, engine, op, job->options);
  }
  return op->read_name;
}

static void add_to_cache(void *argument) {
  const request *job = argument;
  oc_check_op(&job->engine->guard, job->op);
  bool read_name = work_out(job->result, *job->cache, job);
  oc_keep_op(*job->cache, job->key, job->op->name, read_name, job->result);
}

/* For a prepared engine. A cache hit needs no protected call. */
static opcost_status look_up(request job) {
  oc_op_key key;
  job.key = &key;
  oc_make_op_key(&key, job.engine->settings.first_revision, job.op, job.options);
  const opcost_node *kept = job.op ? oc_find_op(*job.cache, &key, job.op->name) : NULL;
  opcost_status status = OPCOST_OK;
  if (kept)
    *job.result = *kept;
  else
    status = oc_engine_call(job.engine, NULL, add_to_cache, &job);
  if (status == OPCOST_OK) job.result->name = job.op->name;
  return status;
}

static void prepare(void *argument) {
  const request *job = argument;
  oc_engine_settings(job->engine);
  if (*job->cache) return;
  const oc_script *script = job->engine->script;
  if (script->owned) oc_state_collect_sooner(script->L);
  *job->cache = oc_op_cache_new(&job->engine->arena);
}

opcost_status opcost_estimate_op(const opcost_node **out, opcost_engine *engine,
                                 const opcost_op *op) {
  static const opcost_op_options defaults = {0};
  request job = {engine, &engine->op_cache, op, &defaults, .result = &engine->op_node};
  bool is_ready = engine->script && !engine->busy && engine->prepared && engine->op_cache;
  opcost_status status = is_ready ? OPCOST_OK : oc_engine_call(engine, NULL, prepare, &job);
  if (status == OPCOST_OK) {
    oc_trim_op_cache(engine->op_cache);
    status = look_up(job);
  }
  *out = status == OPCOST_OK ? &engine->op_node : NULL;
  return status;
}

typedef struct batch {
  request job;
  const opcost_op *ops;
  size_t count;
  opcost_op_options options;
  opcost_node *nodes;
} batch;

static void begin_batch(oc_query *query) {
  batch *all = (batch *)query->argument;
  oc_guard *guard = &query->engine->guard;
  if (all->count && !all->ops) oc_fail(guard, OPCOST_ERROR_ARGUMENT, "the ops are missing");
  all->options = read_options(guard, all->job.options);
  all->job.options = &all->options;
  prepare(&all->job);
  oc_trim_op_cache(*all->job.cache);
  all->nodes = OC_NEW(query->arena, opcost_node, all->count);
  const opcost_node **pointers = OC_NEW(query->arena, const opcost_node *, all->count);
  for (size_t i = 0; i < all->count; i++) pointers[i] = &all->nodes[i];
  query->result = (const void *)pointers;
}

static void name_failed_op(opcost_engine *engine, size_t index) {
  char subject[sizeof "ops[18446744073709551615]"];
  snprintf(subject, sizeof subject, "ops[%zu]", index);
  oc_name_subject(engine, subject);
}

opcost_status opcost_estimate_ops(const opcost_node *const **out, opcost_engine *engine,
                                  const opcost_op *ops, size_t count,
                                  const opcost_op_options *options) {
  batch all = {.job = {.engine = engine, .cache = &engine->batch_cache, .options = options},
               .ops = ops,
               .count = count};
  oc_query query = {.engine = engine, .argument = &all};
  opcost_status status = oc_query_engine(&query, OC_LENT_OPS, begin_batch);
  for (size_t i = 0; i < count && status == OPCOST_OK; i++) {
    all.job.op = &ops[i];
    all.job.result = &all.nodes[i];
    status = look_up(all.job);
    if (status != OPCOST_OK) name_failed_op(engine, i);
  }
  *out = status == OPCOST_OK ? (const opcost_node *const *)query.result : NULL;
  return status;
}

/* ---- A Lua host's table ---- */

typedef struct table_request {
  lua_State *host;
  int index;
  const opcost_op_options *options;
} table_request;

static void write_estimate(oc_document *document, const oc_query *query) {
  const table_request *job = query->argument;
  opcost_engine *engine = query->engine;
  oc_script *script = engine->script;
  opcost_op_options options = read_options(script->guard, job->options);
  oc_single_op *op = OC_NEW(&script->scratch, oc_single_op, 1);
  op->program = oc_program_new(&script->scratch, "op");
  lua_pushvalue(job->host, job->index);
  lua_xmove(job->host, script->L, 1);
  oc_read_op_table(&op->node, &op->inputs, &op->outputs, script, op->program);
  lua_pop(script->L, 1);

  opcost_node node;
  estimate(&node, engine, op, &options);
  node.name = op->node.name;
  add_tensors(&node, &script->scratch, op);
  oc_put_node(document, &node, engine->settings.policy.unitless);
}

opcost_status opcost_lua_push_op_estimate(lua_State *L, opcost_engine *engine, int index,
                                          const opcost_op_options *options) {
  table_request job = {L, lua_absindex(L, index), options};
  oc_query query = {.engine = engine, .argument = &job};
  return oc_document_push(L, &query, write_estimate);
}
