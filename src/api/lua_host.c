/* The calls of opcost_lua.h that start a host off. The others are beside their C twins. */
#include "api/engine.h"
#include "api/lua_json.h"
#include "opcost_lua.h"
#include "script/plain.h"

opcost_status opcost_lua_engine_new(opcost_engine **out, lua_State *L) {
  return oc_engine_new(out, L);
}

int opcost_lua_open_utilities(lua_State *L) {
  lua_newtable(L);
  luaL_setfuncs(L, oc_plain_functions, 0);
  oc_push_json_library(L);
  lua_setfield(L, -2, "json");
  return 1;
}
