#include "command/program.h"

#include <lualib.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "api/locate.h"
#include "command/command.h"
#include "module/module.h"
#include "script/embedded.h"
#include "script/state.h"

extern const oc_embedded oc_command_files[];

static const luaL_Reg built_in[] = {
    {"opcost.core", luaopen_opcost_core},
    {"opcost.csv", luaopen_opcost_csv},
    {"opcost.gzip", luaopen_opcost_gzip},
    {"opcost.least_squares", luaopen_opcost_least_squares},
    {"opcost.report_file", luaopen_opcost_report_file},
    {"opcost.system", luaopen_opcost_system},
    {NULL, NULL},
};

static int embedded_loader(lua_State *L) {
  return oc_load_embedded(L, oc_command_files, luaL_checkstring(L, 2));
}

/* What is built in is found as if it were preloaded. */
static void add_built_in(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  luaL_setfuncs(L, built_in, 0);
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, embedded_loader);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
}

/* Our Lua files are in share/lua/5.4, beside share/opcost/rules. */
static void set_search_path(lua_State *L) {
  char *rules = oc_find_shipped_rules();
  size_t length = rules ? strlen(rules) - strlen("/opcost/rules") : 0;
  const char *share = lua_pushlstring(L, rules, length);
  free(rules);
  if (!*share) luaL_error(L, "cannot find share/opcost/rules in a folder above this program");
  lua_getglobal(L, LUA_LOADLIBNAME);
  lua_getfield(L, -1, "path");
  lua_pushfstring(L, "%s/lua/5.4/?.lua;%s/lua/5.4/?/init.lua;%s", share, share,
                  lua_tostring(L, -1));
  lua_setfield(L, -3, "path");
  lua_pop(L, 3);
}

int oc_command_prepare(lua_State *L) {
  luaL_openlibs(L);
  add_built_in(L);
  set_search_path(L);
  return 0;
}

static int run(lua_State *L) {
  char *const *arguments = (char *const *)lua_touserdata(L, 1);
  lua_CFunction prepare = lua_tocfunction(L, 2);
  prepare(L);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "opcost.cli");
  lua_call(L, 1, 1);
  lua_getfield(L, -1, "main");
  lua_newtable(L);
  for (int i = 1; arguments[0] && arguments[i]; i++) {
    lua_pushstring(L, arguments[i]);
    lua_rawseti(L, -2, i);
  }
  lua_call(L, 1, 1);
  return 1;
}

int oc_command_run(char **argv, lua_CFunction prepare) {
  signal(SIGPIPE, SIG_IGN); /* a closed pipe is then a failed write, which the command reports */
  signal(SIGXFSZ, SIG_IGN);
  lua_State *L = oc_state_new();
  if (!L) return EXIT_FAILURE;
  lua_pushcfunction(L, run);
  lua_pushlightuserdata(L, (void *)argv);
  lua_pushcfunction(L, prepare);
  int status = EXIT_FAILURE;
  if (lua_pcall(L, 2, 1, 0) == LUA_OK)
    status = (int)lua_tointeger(L, -1);
  else
    fprintf(stderr, "opcost: %s\n", lua_tostring(L, -1));
#ifdef OC_CHECKED_MEMORY
  oc_state_close(L); /* otherwise it is quicker to leave that to the exit */
#endif
  return status;
}
