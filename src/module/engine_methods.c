#include <string.h>

#include "base/suggest.h"
#include "module/module.h"

static void call_runtime(oc_script *script, void *engine) {
  lua_State *L = script->L;
  ((opcost_engine *)engine)->prepared = false;
  oc_push_field(script, OC_KEPT_RUNTIME, luaL_checkstring(L, 1));
  lua_replace(L, 1);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
}

int oc_lua_runtime(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  return oc_lua_call(L, engine, 2, call_runtime, engine);
}

/* Refuses a table with a key that is not among the names, which end with NULL. */
static void check_keys(lua_State *L, int table, const char *const *names) {
  luaL_checktype(L, table, LUA_TTABLE);
  for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 2)) {
    oc_suggestion nearest = {.given = luaL_tolstring(L, -2, NULL)};
    const char *const *name = names;
    for (; *name && strcmp(*name, nearest.given) != 0; name++) oc_suggest(&nearest, *name);
    if (!*name) luaL_error(L, "unknown option '%s'%s", nearest.given, oc_suggestion_text(&nearest));
  }
}

static int64_t limit(lua_State *L, const char *name, int64_t otherwise) {
  if (lua_getfield(L, 2, name) == LUA_TNIL) return otherwise;
  int whole = 0;
  int64_t given = lua_tointegerx(L, -1, &whole);
  if (!whole) luaL_error(L, "limit '%s' must be a whole number", name);
  return given;
}

static int engine_set_limits(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  check_keys(L, 2, (const char *const[]){"instructions", "memory_bytes", NULL});
  oc_check_status(
      L, engine,
      opcost_engine_set_limits(engine, limit(L, "instructions", engine->script->instruction_limit),
                               limit(L, "memory_bytes", engine->script->memory_limit)));
  return 0;
}

/* The texts stay on the stack, and so stay valid. */
static opcost_read_options check_read_options(lua_State *L) {
  opcost_read_options options = {0};
  if (lua_isnoneornil(L, 3)) return options;
  check_keys(L, 3, (const char *const[]){"name", "signature", "tags", NULL});
  lua_getfield(L, 3, "name");
  options.name = lua_tostring(L, -1);
  lua_getfield(L, 3, "signature");
  options.signature = lua_tostring(L, -1);
  if (lua_getfield(L, 3, "tags") == LUA_TNIL) return options;
  luaL_argcheck(L, lua_istable(L, -1), 3, "'tags' must be a list");
  options.tag_count = lua_rawlen(L, -1);
  const char **tags = (const char **)lua_newuserdatauv(L, options.tag_count * sizeof *tags, 0);
  for (size_t i = 0; i < options.tag_count; lua_pop(L, 1), i++) {
    if (lua_rawgeti(L, -2, (lua_Integer)i + 1) != LUA_TSTRING)
      luaL_error(L, "a tag must be a string");
    tags[i] = lua_tostring(L, -1);
  }
  options.tags = tags;
  return options;
}

static int read_model(lua_State *L, bool from_path) {
  opcost_engine *engine = oc_check_engine(L);
  size_t size = 0;
  const char *source = luaL_checklstring(L, 2, &size);
  opcost_read_options options = check_read_options(L);
  void **handle = oc_push_handle(L, OC_MODEL_TYPE, 1);
  opcost_model *model = NULL;
  oc_check_status(L, engine,
                  from_path ? opcost_model_open(&model, engine, source, &options)
                            : opcost_model_read(&model, engine, source, size, &options));
  *handle = model;
  oc_report_growth(L, model->program.arena.held);
  return 1;
}

static int engine_open(lua_State *L) { return read_model(L, true); }
static int engine_read(lua_State *L) { return read_model(L, false); }

typedef struct graph_argument {
  lua_State *L;
  oc_script *script;
} graph_argument;

static void read_graph_argument(oc_program *program, void *data) {
  const graph_argument *argument = data;
  lua_pushvalue(argument->L, 2);
  lua_xmove(argument->L, argument->script->L, 1);
  oc_read_graph_table(argument->script, program);
}

static int engine_graph(lua_State *L) {
  opcost_engine *engine = oc_check_engine(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  const char *name = lua_getfield(L, 2, "name") == LUA_TSTRING ? lua_tostring(L, -1) : "graph";
  void **handle = oc_push_handle(L, OC_MODEL_TYPE, 1);
  graph_argument argument = {L, engine->script};
  opcost_model *model = NULL;
  oc_check_status(L, engine, oc_model_new(&model, engine, name, read_graph_argument, &argument));
  *handle = model;
  oc_report_growth(L, model->program.arena.held);
  return 1;
}

const luaL_Reg oc_engine_methods[] = {{"set_limits", engine_set_limits},
                                      {"open", engine_open},
                                      {"read", engine_read},
                                      {"graph", engine_graph},
                                      {NULL, NULL}};
