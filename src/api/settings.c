/* The calls that change an engine's settings. All but the limits go to a setter of the runtime. */
#include "api/engine.h"
#include "opcost_lua.h"
#include "script/loop_guard.h"

/* A call of one setter. Its arguments are those that are given, in this order. */
typedef struct setting {
  const char *setter;
  const char *name;
  const char *source; /* with it, the name and the source go as one table */
  bool empty_list;
  const double *number;
  opcost_overlap overlap;
  lua_State *host; /* has a value at `index` */
  int index;

  opcost_engine *engine;
} setting;

static void push_source(lua_State *L, const char *name, const char *source) {
  lua_newtable(L);
  lua_pushstring(L, name);
  lua_setfield(L, -2, "name");
  lua_pushstring(L, source);
  lua_setfield(L, -2, "source");
}

static void push_arguments(lua_State *L, const setting *change) {
  if (change->source)
    push_source(L, change->name, change->source);
  else if (change->name)
    lua_pushstring(L, change->name);
  if (change->empty_list) lua_newtable(L);
  if (change->number) lua_pushnumber(L, *change->number);
  if (change->overlap) lua_pushboolean(L, change->overlap == OPCOST_OVERLAP_ON);
  if (change->host) {
    lua_pushvalue(change->host, change->index);
    lua_xmove(change->host, L, 1);
  }
}

static void call_setter(void *argument) {
  const setting *change = argument;
  opcost_engine *engine = change->engine;
  lua_State *L = engine->script->L;
  oc_engine_forget_settings(engine);
  oc_push_field(engine->script, OC_KEPT_RUNTIME, change->setter);
  push_arguments(L, change);
  if (change->host) oc_note_host_value(engine->script, -1);
  lua_call(L, lua_gettop(L) - 1, 0);
}

static opcost_status set(opcost_engine *engine, setting change) {
  change.engine = engine;
  return oc_engine_call(engine, NULL, call_setter, &change);
}

static const char *or_else(const char *text, const char *otherwise) {
  return text ? text : otherwise;
}

opcost_status opcost_engine_add_path(opcost_engine *engine, const char *folder) {
  return set(engine, (setting){"add_path", .name = or_else(folder, "")});
}

opcost_status opcost_engine_set_device(opcost_engine *engine, const char *name,
                                       const char *source) {
  return set(engine, (setting){"set_device", .name = or_else(name, "device"), .source = source});
}

opcost_status opcost_lua_set_device(opcost_engine *engine, lua_State *L, int index) {
  return set(engine, (setting){"set_device", .host = L, .index = index});
}

opcost_status opcost_engine_add_rules(opcost_engine *engine, const char *name, const char *source) {
  return set(engine, (setting){"add_rules", .name = or_else(name, "rules"), .source = source});
}

opcost_status opcost_engine_clear_rules(opcost_engine *engine) {
  return set(engine, (setting){"set_rules", .empty_list = true});
}

opcost_status opcost_lua_set_rules(opcost_engine *engine, lua_State *L, int index) {
  return set(engine, (setting){"set_rules", .host = L, .index = index});
}

opcost_status opcost_engine_reload(opcost_engine *engine) {
  return set(engine, (setting){.setter = "reload"});
}

static opcost_status set_param(opcost_engine *engine, const char *name, setting value) {
  value.setter = "set_param";
  value.name = or_else(name, "");
  return set(engine, value);
}

opcost_status opcost_engine_set_param(opcost_engine *engine, const char *name, double value) {
  return set_param(engine, name, (setting){.number = &value});
}

opcost_status opcost_engine_unset_param(opcost_engine *engine, const char *name) {
  return set_param(engine, name, (setting){0});
}

opcost_status opcost_lua_set_param(opcost_engine *engine, const char *name, lua_State *L,
                                   int index) {
  return set_param(engine, name, (setting){.host = L, .index = index});
}

opcost_status opcost_engine_set_overlap(opcost_engine *engine, opcost_overlap overlap) {
  return set(engine, (setting){"set_overlap", .overlap = overlap});
}

typedef struct limits {
  opcost_engine *engine;
  int64_t instructions, memory_bytes;
} limits;

static void apply_limits(void *argument) {
  const limits *given = argument;
  oc_script *script = given->engine->script;
  if (given->instructions < 0 || given->memory_bytes < 0)
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "a limit cannot be negative");
  script->instruction_limit = given->instructions;
  script->memory_limit = given->memory_bytes;
}

opcost_status opcost_engine_set_limits(opcost_engine *engine, int64_t instructions,
                                       int64_t memory_bytes) {
  return oc_engine_call(engine, NULL, apply_limits, &(limits){engine, instructions, memory_bytes});
}

static void read_limits(void *argument) {
  limits *found = argument;
  found->instructions = found->engine->script->instruction_limit;
  found->memory_bytes = found->engine->script->memory_limit;
}

opcost_status opcost_engine_limits(int64_t *instructions, int64_t *memory_bytes,
                                   opcost_engine *engine) {
  limits found = {.engine = engine};
  opcost_status status = oc_engine_call(engine, NULL, read_limits, &found);
  *instructions = found.instructions;
  *memory_bytes = found.memory_bytes;
  return status;
}
