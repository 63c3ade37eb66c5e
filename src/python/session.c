#include "python/session.h"

#include <lauxlib.h>
#include <locale.h>
#include <stdlib.h>

#include "command/program.h"
#include "script/state.h"

/* Fields of the registry. */
#define SESSION "opcost.python.session"
#define CANCELLED "opcost.python.cancelled"

enum { INSTRUCTIONS_BETWEEN_CHECKS = 1000 };

/* LuaFileSystem is linked, since a wheel cannot count on the system's. */
int luaopen_lfs(lua_State *L);

static int prepare(lua_State *L) {
  oc_command_prepare(L);
  luaL_requiref(L, "lfs", luaopen_lfs, false);
  return 0;
}

static void push_session(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, SESSION) != LUA_TNIL) return;
  prepare(L);
  lua_getglobal(L, "require");
  lua_pushliteral(L, "opcost.cli.session");
  lua_call(L, 1, 1);
  lua_getfield(L, -1, "new");
  lua_call(L, 0, 1);
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, SESSION);
}

static void stop_if_cancelled(lua_State *L, lua_Debug *event) {
  (void)event;
  lua_getfield(L, LUA_REGISTRYINDEX, CANCELLED);
  atomic_bool *cancelled = lua_touserdata(L, -1);
  lua_pop(L, 1);
  if (!atomic_load(cancelled)) return;
  /* From now on every instruction raises, so that a pcall cannot carry on. */
  lua_sethook(L, stop_if_cancelled, LUA_MASKCOUNT, 1);
  luaL_error(L, "cancelled");
}

typedef struct request {
  const opcost_python_text *words;
  int count;
  atomic_bool *cancelled;
} request;

/* Returns the status and the text. */
static int call_session(lua_State *L) {
  const request *asked = lua_touserdata(L, 1);
  push_session(L);
  lua_getfield(L, -1, "call");
  lua_insert(L, -2);
  luaL_checkstack(L, asked->count + LUA_MINSTACK, "too many options");
  for (int i = 0; i < asked->count; i++)
    lua_pushlstring(L, asked->words[i].bytes, asked->words[i].size);
  lua_pushlightuserdata(L, (void *)asked->cancelled);
  lua_setfield(L, LUA_REGISTRYINDEX, CANCELLED);
  lua_sethook(L, stop_if_cancelled, LUA_MASKCOUNT, INSTRUCTIONS_BETWEEN_CHECKS);
  lua_call(L, 1 + asked->count, 2);
  return 2;
}

lua_State *opcost_python_open(void) { return oc_state_new(); }

void opcost_python_close(lua_State *session) { oc_state_close(session); }

int opcost_python_call(opcost_python_text *out, lua_State *session, const opcost_python_text *words,
                       int count, atomic_bool *cancelled) {
  /* Numbers keep their decimal point, whichever locale the Python program has set. */
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  locale_t host_locale = uselocale(c_locale);

  lua_settop(session, 0);
  lua_pushcfunction(session, call_session);
  lua_pushlightuserdata(session, &(request){words, count, cancelled});
  int status = EXIT_FAILURE;
  if (lua_pcall(session, 1, 2, 0) == LUA_OK) status = (int)lua_tointeger(session, -2);
  lua_sethook(session, NULL, 0, 0);
  out->bytes = lua_tolstring(session, -1, &out->size);

  uselocale(host_locale);
  if (c_locale) freelocale(c_locale);
  return status;
}

int opcost_python_main(char **argv) { return oc_command_run(argv, prepare); }
