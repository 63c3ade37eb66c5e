/* opcost.system: what the command needs of the operating system beyond Lua's own library. */
#include <limits.h>
#include <time.h>
#include <unistd.h>

#include "command/command.h"
#include "command/output_file.h"
#include "command/parallel.h"

static int is_terminal(lua_State *L) {
  const luaL_Stream *stream = luaL_checkudata(L, 1, LUA_FILEHANDLE);
  lua_pushboolean(L, stream->closef && isatty(fileno(stream->f)));
  return 1;
}

static int sleep_for(lua_State *L) {
  double seconds = luaL_checknumber(L, 1);
  luaL_argcheck(L, seconds >= 0 && seconds < INT_MAX, 1, "out of range");
  time_t whole = (time_t)seconds;
  nanosleep(&(struct timespec){whole, (long)((seconds - (double)whole) * 1e9)}, NULL);
  return 0;
}

static int now(lua_State *L) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  lua_pushnumber(L, (double)time.tv_sec + (double)time.tv_nsec * 1e-9);
  return 1;
}

static int cores(lua_State *L) {
  lua_pushinteger(L, oc_core_count());
  return 1;
}

int luaopen_opcost_system(lua_State *L) {
  static const luaL_Reg functions[] = {{"is_terminal", is_terminal},
                                       {"sleep", sleep_for},
                                       {"now", now},
                                       {"cores", cores},
                                       {"replace_file", oc_replace_file},
                                       {"check_writable", oc_check_writable},
                                       {"parallel", oc_parallel},
                                       {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
