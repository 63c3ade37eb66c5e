/* A model's rewrites. The runtime keeps their list, with the model as its key. */
#include "api/host_values.h"
#include "api/model.h"
#include "opcost_lua.h"
#include "script/attr_table.h"
#include "script/fields.h"
#include "script/loop_guard.h"

/* With the source and the parameters on the script's stack. */
static void add_rewrite(opcost_model *model) {
  oc_script *script = model->engine->script;
  if (model->version->program->records)
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "%s: op records are no graph to rewrite",
            model->name);
  oc_add_rewrite(script, model);
  model->bindings->rewrites = model;
  oc_forget_analyses(&model->analyses);
}

typedef struct c_rewrite {
  opcost_model *model;
  const char *name, *source;
  opcost_op params; /* only its attributes */
} c_rewrite;

static void push_params(oc_script *script, const opcost_op *params) {
  if (params->attr_count && !params->attrs)
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "a rewrite's parameters are missing");
  oc_pool pool;
  oc_pool_init(&pool, &script->scratch, NULL);
  const oc_attr *table = oc_attrs_from_host(&pool, &script->scratch, params);
  if (table)
    oc_push_attr(script, table);
  else
    lua_pushnil(script->L);
}

static void add_c_rewrite(void *argument) {
  const c_rewrite *rewrite = argument;
  oc_script *script = rewrite->model->engine->script;
  lua_State *L = script->L;
  if (rewrite->source) {
    lua_newtable(L);
    oc_set_text(L, "name", rewrite->name);
    oc_set_text(L, "source", rewrite->source);
  } else if (rewrite->name) {
    lua_pushstring(L, rewrite->name);
  } else {
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "a rewrite needs a name or a source");
  }
  push_params(script, &rewrite->params);
  add_rewrite(rewrite->model);
}

opcost_status opcost_model_add_rewrite(opcost_model *model, const char *name, const char *source,
                                       const opcost_attr *params, size_t param_count) {
  c_rewrite rewrite = {model, name, source, {.attrs = params, .attr_count = param_count}};
  return oc_engine_call(model->engine, NULL, add_c_rewrite, &rewrite);
}

typedef struct lua_rewrite {
  opcost_model *model;
  lua_State *host;
  int source, params;
} lua_rewrite;

static void add_lua_rewrite(void *argument) {
  const lua_rewrite *rewrite = argument;
  oc_script *script = rewrite->model->engine->script;
  lua_pushvalue(rewrite->host, rewrite->source);
  lua_pushvalue(rewrite->host, rewrite->params);
  lua_xmove(rewrite->host, script->L, 2);
  oc_note_host_value(script, -2);
  oc_note_host_value(script, -1);
  add_rewrite(rewrite->model);
}

opcost_status opcost_lua_add_rewrite(opcost_model *model, lua_State *L, int source, int params) {
  lua_rewrite rewrite = {model, L, lua_absindex(L, source), lua_absindex(L, params)};
  return oc_engine_call(model->engine, NULL, add_lua_rewrite, &rewrite);
}

static void clear_rewrites(void *argument) {
  opcost_model *model = argument;
  oc_forget_rewrites(model->engine->script, model);
  model->bindings->rewrites = NULL;
  oc_forget_analyses(&model->analyses);
}

opcost_status opcost_model_clear_rewrites(opcost_model *model) {
  return oc_engine_call(model->engine, NULL, clear_rewrites, model);
}
