#include "module/engine_methods.h"

#include <string.h>

#include "module/tables.h"
#include "module/userdata.h"
#include "opcost_lua.h"

int oc_lua_new_engine(lua_State *L) {
  oc_userdata *userdata = oc_push_userdata(L, OC_ENGINE_TYPE, 0);
  oc_check_status(L, NULL, opcost_lua_engine_new(&userdata->engine, L));
  return 1;
}

/* ---- Tables of options ---- */

static void push_texts(lua_State *L, const char *const *texts, size_t count) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushstring(L, texts[i]);
    oc_set_item(L, i);
  }
}

static void refuse_option(lua_State *L, const char *key, const char *const *names, size_t count) {
  opcost_lua_open_utilities(L);
  lua_getfield(L, -1, "suggest");
  lua_pushstring(L, key);
  push_texts(L, names, count);
  lua_call(L, 2, 1);
  luaL_error(L, "unknown option '%s'%s", key, lua_tostring(L, -1));
}

/* Refuses a table with a key that is not among the names. */
static void check_keys(lua_State *L, int table, const char *const *names, size_t count) {
  luaL_checktype(L, table, LUA_TTABLE);
  lua_pushnil(L);
  while (lua_next(L, table)) {
    const char *key = luaL_tolstring(L, -2, NULL);
    bool known = false;
    for (size_t i = 0; i < count; i++) known |= strcmp(names[i], key) == 0;
    if (!known) refuse_option(L, key, names, count);
    lua_pop(L, 2);
  }
}

/* ---- Settings ---- */

static int engine_add_path(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  oc_check_status(L, engine, opcost_engine_add_path(engine, luaL_checkstring(L, 2)));
  return 0;
}

static int engine_set_device(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  lua_settop(L, 2);
  oc_check_status(L, engine, opcost_lua_set_device(engine, L, 2));
  return 0;
}

/* A table is a list of rule sets if it has a first item, or is empty. */
static bool is_list(lua_State *L, int at) {
  if (!lua_istable(L, at)) return false;
  if (lua_rawgeti(L, at, 1) != LUA_TNIL) return true;
  return !lua_next(L, at); /* from the nil that was just pushed */
}

static int engine_set_rules(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  lua_settop(L, 2);
  if (!is_list(L, 2)) {
    lua_newtable(L);
    lua_pushvalue(L, 2);
    oc_set_item(L, 0);
    lua_replace(L, 2);
  }
  oc_check_status(L, engine, opcost_lua_set_rules(engine, L, 2));
  return 0;
}

static int engine_set_param(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  const char *name = luaL_checkstring(L, 2);
  lua_settop(L, 3);
  oc_check_status(L, engine, opcost_lua_set_param(engine, name, L, 3));
  return 0;
}

static opcost_overlap check_overlap(lua_State *L, int at) {
  if (lua_isnoneornil(L, at)) return OPCOST_OVERLAP_DEFAULT;
  if (!lua_isboolean(L, at)) luaL_error(L, "overlap must be true, false or nil");
  return lua_toboolean(L, at) ? OPCOST_OVERLAP_ON : OPCOST_OVERLAP_OFF;
}

static int engine_set_overlap(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  oc_check_status(L, engine, opcost_engine_set_overlap(engine, check_overlap(L, 2)));
  return 0;
}

/* Leaves *limit as it is if the table does not give it. */
static void read_limit(int64_t *limit, lua_State *L, const char *name) {
  if (lua_getfield(L, 2, name) == LUA_TNIL) return;
  int whole = 0;
  *limit = lua_tointegerx(L, -1, &whole);
  if (!whole) luaL_error(L, "limit '%s' must be a whole number", name);
}

static int engine_set_limits(lua_State *L) {
  static const char *const names[] = {"instructions", "memory_bytes"};
  opcost_engine *engine = oc_check_engine(L);
  check_keys(L, 2, names, sizeof names / sizeof *names);
  int64_t instructions = 0;
  int64_t memory_bytes = 0;
  oc_check_status(L, engine, opcost_engine_limits(&instructions, &memory_bytes, engine));
  read_limit(&instructions, L, "instructions");
  read_limit(&memory_bytes, L, "memory_bytes");
  oc_check_status(L, engine, opcost_engine_set_limits(engine, instructions, memory_bytes));
  return 0;
}

static int engine_limits(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  int64_t instructions = 0;
  int64_t memory_bytes = 0;
  oc_check_status(L, engine, opcost_engine_limits(&instructions, &memory_bytes, engine));
  lua_createtable(L, 0, 2);
  lua_pushinteger(L, instructions);
  lua_setfield(L, -2, "instructions");
  lua_pushinteger(L, memory_bytes);
  lua_setfield(L, -2, "memory_bytes");
  return 1;
}

static int engine_reload(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  oc_check_status(L, engine, opcost_engine_reload(engine));
  return 0;
}

/* ---- Questions ---- */

static int engine_device(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  oc_check_status(L, engine, opcost_lua_push_device(L, engine));
  return 1;
}

static int engine_params(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  oc_check_status(L, engine, opcost_lua_push_params(L, engine));
  return 1;
}

static int list_texts(lua_State *L,
                      opcost_status (*list)(const char *const **, size_t *, opcost_engine *)) {
  opcost_engine *engine = oc_check_engine(L);
  const char *const *texts = NULL;
  size_t count = 0;
  oc_check_status(L, engine, list(&texts, &count, engine));
  push_texts(L, texts, count);
  return 1;
}

static int engine_devices(lua_State *L) { return list_texts(L, opcost_engine_devices); }
static int engine_files(lua_State *L) { return list_texts(L, opcost_engine_files); }
static int engine_search_path(lua_State *L) { return list_texts(L, opcost_engine_search_path); }

static void push_layer_ops(lua_State *L, const opcost_layer *layer) {
  lua_createtable(L, (int)layer->op_count, 0);
  for (size_t i = 0; i < layer->op_count; i++) {
    lua_newtable(L);
    oc_set_string(L, "op", layer->ops[i].op);
    oc_set_string(L, "rule", layer->ops[i].rule);
    oc_set_item(L, i);
  }
}

static void push_layer(lua_State *L, const opcost_layer *layer) {
  lua_newtable(L);
  oc_set_string(L, "name", layer->name);
  oc_set_string(L, "description", layer->description);
  oc_set_string(L, "path", layer->path);
  if (layer->hidden) {
    lua_pushboolean(L, true);
    lua_setfield(L, -2, "hidden");
  }
  if (layer->shipped) return;
  push_layer_ops(L, layer);
  lua_setfield(L, -2, "ops");
}

static int engine_layers(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  const opcost_layer *const *layers = NULL;
  size_t count = 0;
  oc_check_status(L, engine, opcost_engine_layers(&layers, &count, engine));
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    push_layer(L, layers[i]);
    oc_set_item(L, i);
  }
  return 1;
}

int oc_lua_find_rules(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  opcost_op op = {.dialect = (opcost_dialect)(luaL_checkinteger(L, 2) - 1),
                  .domain = luaL_checkstring(L, 3),
                  .type = luaL_checkstring(L, 4),
                  .opset = (int)luaL_optinteger(L, 5, 0)};
  const opcost_op_rules *rules = NULL;
  oc_check_status(L, engine, opcost_engine_rule_for(&rules, engine, &op));
  lua_newtable(L);
  oc_set_string(L, "shape", rules->shape);
  oc_set_string(L, "cost", rules->cost);
  return 1;
}

int oc_lua_estimate_op(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  opcost_op_options options = {.size = sizeof options,
                               .infer = lua_toboolean(L, 3),
                               .in_graph = lua_toboolean(L, 4),
                               .weights = (uint64_t)luaL_checkinteger(L, 5)};
  oc_check_status(L, engine, opcost_lua_push_op_estimate(L, engine, 2, &options));
  return 1;
}

/* ---- Models ---- */

/* The list at the top of the stack, in an array that stays on the stack. */
static const char *const *check_tags(lua_State *L, size_t count) {
  const char **tags = (const char **)lua_newuserdatauv(L, count * sizeof *tags, 0);
  for (size_t i = 0; i < count; i++) {
    if (lua_rawgeti(L, -2, (lua_Integer)i + 1) != LUA_TSTRING)
      luaL_error(L, "a tag must be a string");
    tags[i] = lua_tostring(L, -1);
    lua_pop(L, 1);
  }
  return tags;
}

/* The texts stay on the stack, and so stay valid. */
static opcost_read_options check_read_options(lua_State *L, int at) {
  static const char *const names[] = {"name", "signature", "tags"};
  opcost_read_options options = {0};
  if (lua_isnoneornil(L, at)) return options;
  check_keys(L, at, names, sizeof names / sizeof *names);
  lua_getfield(L, at, "name");
  options.name = lua_tostring(L, -1);
  lua_getfield(L, at, "signature");
  options.signature = lua_tostring(L, -1);
  if (lua_getfield(L, at, "tags") == LUA_TNIL) return options;
  luaL_argcheck(L, lua_istable(L, -1), at, "'tags' must be a list");
  options.tag_count = lua_rawlen(L, -1);
  options.tags = check_tags(L, options.tag_count);
  return options;
}

/* Returns the model's userdata, which is at the top of the stack. */
static int return_model(lua_State *L, const opcost_engine *engine, opcost_status status) {
  oc_check_status(L, engine, status);
  const oc_userdata *userdata = lua_touserdata(L, -1);
  oc_note_allocation(L, opcost_model_memory(userdata->model));
  return 1;
}

static int engine_open(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  const char *path = luaL_checkstring(L, 2);
  opcost_read_options options = check_read_options(L, 3);
  oc_userdata *made = oc_push_userdata(L, OC_MODEL_TYPE, 1);
  return return_model(L, engine, opcost_model_open(&made->model, engine, path, &options));
}

static int engine_read(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, 2, &size);
  opcost_read_options options = check_read_options(L, 3);
  oc_userdata *made = oc_push_userdata(L, OC_MODEL_TYPE, 1);
  return return_model(L, engine, opcost_model_read(&made->model, engine, bytes, size, &options));
}

static int engine_graph(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  const char *name = lua_getfield(L, 2, "name") == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
  oc_userdata *made = oc_push_userdata(L, OC_MODEL_TYPE, 1);
  return return_model(L, engine, opcost_lua_model_new(&made->model, engine, name, L, 2));
}

const luaL_Reg oc_engine_methods[] = {
    {"add_path", engine_add_path},
    {"set_device", engine_set_device},
    {"set_rules", engine_set_rules},
    {"set_param", engine_set_param},
    {"set_overlap", engine_set_overlap},
    {"set_limits", engine_set_limits},
    {"limits", engine_limits},
    {"reload", engine_reload},
    {"device", engine_device},
    {"devices", engine_devices},
    {"params", engine_params},
    {"layers", engine_layers},
    {"files", engine_files},
    {"search_path", engine_search_path},
    {"open", engine_open},
    {"read", engine_read},
    {"graph", engine_graph},
    {"close", oc_close_engine},
    {NULL, NULL},
};
