#include "script/setup.h"

#include <lualib.h>

#include "script/description.h"
#include "script/embedded.h"
#include "script/graph_object.h"
#include "script/kernel_table.h"
#include "script/native.h"
#include "script/op_object.h"
#include "script/protected_call.h"
#include "script/state.h"
#include "script/tensor_object.h"
#include "script/work_table.h"

enum { DEFAULT_INSTRUCTIONS = 50000000, DEFAULT_MEMORY = 128 << 20 };

/* The runtime's `require`. Its upvalues are the modules loaded so far and the runtime's globals. */
static int require_embedded(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  if (lua_getfield(L, lua_upvalueindex(1), name) != LUA_TNIL) return 1;
  if (!oc_load_embedded(L, oc_runtime_files, name))
    return luaL_error(L, "the runtime has no module '%s'", name);
  lua_pushvalue(L, lua_upvalueindex(2));
  lua_setupvalue(L, -2, 1);
  lua_call(L, 0, 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, lua_upvalueindex(1), name);
  return 1;
}

/* Fresh copies of the libraries, so that nothing depends on what a host has opened or changed. The
 * string library is the exception, since opening it again would replace the strings' metatable. */
static void push_globals(lua_State *L) {
  static const luaL_Reg libraries[] = {{LUA_TABLIBNAME, luaopen_table},
                                       {LUA_MATHLIBNAME, luaopen_math},
                                       {LUA_UTF8LIBNAME, luaopen_utf8}};
  static const char *const basics[] = {"assert",   "error",    "getmetatable", "ipairs",
                                       "load",     "next",     "pcall",        "rawequal",
                                       "rawget",   "rawset",   "select",       "setmetatable",
                                       "tonumber", "tostring", "type"};
  lua_newtable(L);
  for (size_t i = 0; i < OC_COUNT(libraries); i++) {
    lua_pushcfunction(L, libraries[i].func);
    lua_call(L, 0, 1);
    lua_setfield(L, -2, libraries[i].name);
  }
  luaL_requiref(L, LUA_STRLIBNAME, luaopen_string, 0);
  lua_setfield(L, -2, LUA_STRLIBNAME);
  luaL_requiref(L, LUA_GNAME, luaopen_base, 0);
  for (size_t i = 0; i < OC_COUNT(basics); i++) {
    lua_getfield(L, -1, basics[i]);
    lua_setfield(L, -3, basics[i]);
  }
  lua_pop(L, 1);
}

static void load_runtime(void *argument) {
  oc_script *script = argument;
  lua_State *L = script->L;
  for (int i = 0; i < OC_KEPT_COUNT; i++) {
    lua_pushboolean(L, false);
    script->kept[i] = luaL_ref(L, LUA_REGISTRYINDEX);
  }
  lua_newtable(L);
  oc_keep(script, OC_KEPT_NAMES);
  oc_define_dtypes(script);
  oc_define_description_fields(script);
  oc_define_kernel_fields(script);
  oc_define_tensor_type(script);
  oc_define_op_type(script);
  oc_define_graph_type(script);
  oc_define_work_fields(script);

  push_globals(L);
  lua_newtable(L);
  oc_push_native(script);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "opcost.core"); /* it has all that opcost.rules needs of that module */
  lua_setfield(L, -2, "opcost.runtime.native");
  lua_pushvalue(L, -2);
  lua_pushcclosure(L, require_embedded, 2);
  lua_pushvalue(L, -1);
  lua_setfield(L, -3, "require");
  lua_pushliteral(L, "opcost.runtime");
  lua_call(L, 1, 1);
  oc_keep(script, OC_KEPT_RUNTIME);
}

/* The script is a userdata, since the objects that rules were given may outlast the engine. */
static int create(lua_State *L) {
  oc_script **out = lua_touserdata(L, 1);
  oc_script *script = lua_newuserdatauv(L, sizeof *script, 1);
  *script = (oc_script){.instruction_limit = DEFAULT_INSTRUCTIONS, .memory_limit = DEFAULT_MEMORY};
  for (int i = 0; i < OC_KEPT_COUNT; i++) script->kept[i] = LUA_NOREF;
  script->L = lua_newthread(L);
  lua_setiuservalue(L, -2, 1);
  script->anchor = luaL_ref(L, LUA_REGISTRYINDEX);
  *out = script;
  return 0;
}

oc_script *oc_script_new(oc_guard *guard, lua_State *host, const char *shipped_rules) {
  lua_State *L = host ? host : oc_state_new();
  if (!L) oc_fail(guard, OPCOST_ERROR_MEMORY, "out of memory");
  oc_script *script = NULL;
  lua_pushcfunction(L, create);
  lua_pushlightuserdata(L, (void *)&script);
  if (lua_pcall(L, 1, 0, 0) != LUA_OK) {
    if (host)
      lua_pop(L, 1);
    else
      oc_state_close(L);
    oc_fail(guard, OPCOST_ERROR_MEMORY, "out of memory");
  }
  script->owned = host ? NULL : L;
  script->guard = script->scratch.guard = guard;
  script->shipped_rules = shipped_rules;
  if (oc_protected_call(script, load_runtime, script) == OPCOST_OK) return script;
  oc_script_free(script);
  oc_fail(guard, guard->status, "%s", guard->message);
}

void oc_script_free(oc_script *script) {
  oc_arena_free(&script->scratch);
  if (script->owned) {
    oc_state_close(script->owned);
    return;
  }
  for (int i = 0; i < OC_KEPT_COUNT; i++) luaL_unref(script->L, LUA_REGISTRYINDEX, script->kept[i]);
  luaL_unref(script->L, LUA_REGISTRYINDEX, script->anchor);
}
