#include "module/module.h"

#include "module/engine_methods.h"
#include "module/model_methods.h"
#include "module/report_methods.h"
#include "module/userdata.h"
#include "opcost_lua.h"

/* Also puts the table of methods in a field of the module's table, for init.lua to add to. */
static void define_type(lua_State *L, const char *type, const char *field, const luaL_Reg *methods,
                        lua_CFunction finalizer) {
  lua_newtable(L);
  luaL_setfuncs(L, methods, 0);

  luaL_newmetatable(L, type);
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, finalizer);
  lua_setfield(L, -2, "__gc");
  lua_pushcfunction(L, finalizer);
  lua_setfield(L, -2, "__close");
  lua_pop(L, 1);

  lua_setfield(L, -2, field);
}

static void push_dialects(lua_State *L) {
  lua_newtable(L);
  for (opcost_dialect dialect = 0; opcost_dialect_name(dialect); dialect++) {
    lua_pushstring(L, opcost_dialect_name(dialect));
    lua_rawseti(L, -2, (lua_Integer)dialect + 1);
  }
}

int luaopen_opcost_core(lua_State *L) {
  opcost_lua_open_utilities(L);
  lua_pushcfunction(L, oc_lua_new_engine);
  lua_setfield(L, -2, "new");
  lua_pushcfunction(L, oc_lua_find_rules);
  lua_setfield(L, -2, "find_rules");
  lua_pushcfunction(L, oc_lua_estimate_op);
  lua_setfield(L, -2, "estimate_op");
  lua_pushstring(L, opcost_version());
  lua_setfield(L, -2, "version");
  push_dialects(L);
  lua_setfield(L, -2, "dialects");
  define_type(L, OC_ENGINE_TYPE, "Engine", oc_engine_methods, oc_close_engine);
  define_type(L, OC_MODEL_TYPE, "Model", oc_model_methods, oc_close_model);
  define_type(L, OC_REPORT_TYPE, "Report", oc_report_methods, oc_close_report);
  return 1;
}
