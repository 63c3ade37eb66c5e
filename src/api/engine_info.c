/* What a host can ask about an engine's device, rules and parameters. */
#include <math.h>
#include <string.h>

#include "api/document.h"
#include "api/engine.h"
#include "opcost_lua.h"
#include "script/fields.h"

/* ---- Reading what the runtime returns ---- */

/* Pushes the result of one of the runtime's functions, and returns the stack that it is on. */
static lua_State *call_runtime(const opcost_engine *engine, const char *function) {
  oc_push_field(engine->script, OC_KEPT_RUNTIME, function);
  lua_call(engine->script->L, 0, 1);
  return engine->script->L;
}

/* NULL if the value is no string. */
static const char *pop_text(oc_arena *arena, lua_State *L) {
  const char *text = NULL;
  if (lua_type(L, -1) == LUA_TSTRING)
    text = oc_copy_text(arena, lua_tostring(L, -1), lua_rawlen(L, -1));
  lua_pop(L, 1);
  return text;
}

/* A copy of a field of the table at the top of the stack. */
static const char *text_field(oc_arena *arena, lua_State *L, const char *field) {
  lua_getfield(L, -1, field);
  return pop_text(arena, L);
}

/* Copies the list of texts that the runtime's function, named by the query's argument, returns. */
static void list_texts(oc_query *query) {
  lua_State *L = call_runtime(query->engine, query->argument);
  size_t count = lua_rawlen(L, -1);
  const char **texts = OC_NEW(query->arena, const char *, count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    texts[i] = pop_text(query->arena, L);
  }
  lua_pop(L, 1);
  query->result = (const void *)texts;
  query->count = count;
}

/* Puts what the runtime's function, named by the query's argument, returns. */
static void write_runtime_result(oc_document *document, const oc_query *query) {
  call_runtime(query->engine, query->argument);
  oc_put_lua_value(document, NULL);
}

/* ---- Parameters ---- */

static void list_params(oc_query *query) {
  oc_arena *arena = query->arena;
  lua_State *L = call_runtime(query->engine, "params");
  size_t count = lua_rawlen(L, -1);
  opcost_param *params = OC_NEW(arena, opcost_param, count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    params[i] = (opcost_param){.name = text_field(arena, L, "name"),
                               .description = text_field(arena, L, "description"),
                               .rule = text_field(arena, L, "rule"),
                               .value = oc_get_number(L, "value", 0),
                               .default_value = oc_get_number(L, "default", 0),
                               .min = oc_get_number(L, "min", -INFINITY),
                               .max = oc_get_number(L, "max", INFINITY)};
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  query->result = params;
  query->count = count;
}

opcost_status opcost_engine_params(const opcost_param **out, size_t *count, opcost_engine *engine) {
  oc_query query = {.engine = engine};
  opcost_status status = oc_query_engine(&query, OC_LENT_PARAMS, list_params);
  *out = query.result;
  *count = query.count;
  return status;
}

opcost_status opcost_lua_push_params(lua_State *L, opcost_engine *engine) {
  return oc_document_push(L, &(oc_query){engine, .argument = "params"}, write_runtime_result);
}

/* ---- Rules ---- */

static void read_layer_ops(opcost_layer *layer, oc_arena *arena, lua_State *L) {
  layer->shipped = lua_getfield(L, -1, "ops") != LUA_TTABLE;
  size_t count = layer->shipped ? 0 : lua_rawlen(L, -1);
  opcost_layer_op *ops = OC_NEW(arena, opcost_layer_op, count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    ops[i].op = text_field(arena, L, "op");
    ops[i].rule = text_field(arena, L, "rule");
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  layer->ops = ops;
  layer->op_count = count;
}

static const opcost_layer *read_layer(oc_arena *arena, lua_State *L) {
  opcost_layer *layer = OC_NEW(arena, opcost_layer, 1);
  layer->name = text_field(arena, L, "name");
  layer->description = text_field(arena, L, "description");
  layer->path = text_field(arena, L, "path");
  layer->hidden = oc_get_flag(L, "hidden", false);
  read_layer_ops(layer, arena, L);
  return layer;
}

static void list_layers(oc_query *query) {
  lua_State *L = call_runtime(query->engine, "layers");
  size_t count = lua_rawlen(L, -1);
  const opcost_layer **layers = OC_NEW(query->arena, const opcost_layer *, count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    layers[i] = read_layer(query->arena, L);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  query->result = (const void *)layers;
  query->count = count;
}

opcost_status opcost_engine_layers(const opcost_layer *const **out, size_t *count,
                                   opcost_engine *engine) {
  oc_query query = {.engine = engine};
  opcost_status status = oc_query_engine(&query, OC_LENT_LAYERS, list_layers);
  *out = (const opcost_layer *const *)query.result;
  *count = query.count;
  return status;
}

/* What a function of the runtime returns. */
static opcost_status lend_texts(const char *const **out, size_t *count, opcost_engine *engine,
                                const char *function, oc_engine_result kind) {
  oc_query query = {engine, .argument = function};
  opcost_status status = oc_query_engine(&query, kind, list_texts);
  *out = (const char *const *)query.result;
  *count = query.count;
  return status;
}

opcost_status opcost_engine_files(const char *const **out, size_t *count, opcost_engine *engine) {
  return lend_texts(out, count, engine, "files", OC_LENT_FILES);
}

opcost_status opcost_engine_search_path(const char *const **out, size_t *count,
                                        opcost_engine *engine) {
  return lend_texts(out, count, engine, "search_path", OC_LENT_SEARCH_PATH);
}

opcost_status opcost_engine_devices(const char *const **out, size_t *count, opcost_engine *engine) {
  return lend_texts(out, count, engine, "devices", OC_LENT_DEVICES);
}

static void find_rules(oc_query *query) {
  const opcost_op *op = query->argument;
  oc_script *script = query->engine->script;
  lua_State *L = script->L;
  if (!op || !op->type) oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "an op needs a type");
  if (!oc_is_dialect(op->dialect)) oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "no such dialect");
  const char *domain = oc_dialect_domain(op->dialect, op->domain ? op->domain : "");

  oc_push_field(script, OC_KEPT_RUNTIME, "rule_for");
  lua_pushstring(L, oc_dialect_name(op->dialect));
  lua_pushstring(L, domain);
  lua_pushstring(L, op->type);
  if (op->opset) lua_pushinteger(L, op->opset);
  lua_call(L, lua_gettop(L) - 1, 1);

  opcost_op_rules *rules = OC_NEW(query->arena, opcost_op_rules, 1);
  rules->shape = text_field(query->arena, L, "shape");
  rules->cost = text_field(query->arena, L, "cost");
  query->result = rules;
}

opcost_status opcost_engine_rule_for(const opcost_op_rules **out, opcost_engine *engine,
                                     const opcost_op *op) {
  oc_query query = {engine, .argument = op};
  opcost_status status = oc_query_engine(&query, OC_LENT_RULE_FOR, find_rules);
  *out = query.result;
  return status;
}

/* ---- Devices ---- */

opcost_status opcost_engine_device_json(const char **out, opcost_engine *engine) {
  return oc_document_json(out, &(oc_query){engine, .argument = "device"}, write_runtime_result);
}

opcost_status opcost_lua_push_device(lua_State *L, opcost_engine *engine) {
  return oc_document_push(L, &(oc_query){engine, .argument = "device"}, write_runtime_result);
}
