#include "script/script.h"

void oc_reserve_stack(const oc_script *script, int slots) {
  enum { RUNAWAY_CALLS = 1000 }; /* within each other */
  if (lua_checkstack(script->L, slots)) return;
  lua_Debug frame;
  if (lua_getstack(script->L, RUNAWAY_CALLS, &frame)) luaL_error(script->L, "stack overflow");
  oc_fail(script->guard, OPCOST_ERROR_MEMORY, "out of memory");
}

void oc_keep_names(const oc_script *script, oc_name_index *index, const char *const *names,
                   size_t count) {
  oc_push_kept(script, OC_KEPT_NAMES);
  oc_index_names(index, script->L, names, count);
  lua_pop(script->L, 1);
}

void oc_set_functions(const oc_script *script, const luaL_Reg *functions) {
  lua_rawgeti(script->L, LUA_REGISTRYINDEX, script->anchor);
  luaL_setfuncs(script->L, functions, 1);
}

void oc_push_field(const oc_script *script, oc_kept table, const char *name) {
  oc_push_kept(script, table);
  lua_getfield(script->L, -1, name);
  lua_remove(script->L, -2);
}

void oc_push_method(const oc_script *script, const char *name) {
  oc_push_field(script, OC_KEPT_EVALUATOR, name);
  oc_push_kept(script, OC_KEPT_EVALUATOR);
}
