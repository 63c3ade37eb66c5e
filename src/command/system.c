/* opcost.system: what the command needs of the operating system beyond Lua's own library. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "command/command.h"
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

static int close_stream(lua_State *L) {
  const luaL_Stream *stream = lua_touserdata(L, 1);
  return luaL_fileresult(L, fclose(stream->f) == 0, NULL);
}

static mode_t mode_for_new_file(void) {
  mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

/* A file beside the target, named from `pattern`, with the permissions that the target has. */
static FILE *open_beside(char *pattern, const struct stat *target) {
  int descriptor = mkstemp(pattern);
  if (descriptor < 0) return NULL;
  fchmod(descriptor, target ? target->st_mode & 07777 : mode_for_new_file());
  return fdopen(descriptor, "w");
}

/* Closes the stream, and returns the first error number or 0. */
static int finish_stream(luaL_Stream *stream, bool sync) {
  if (!stream->closef) return 0;
  stream->closef = NULL;
  errno = EIO; /* should an earlier write have failed unnoticed */
  bool written = fflush(stream->f) == 0 && !ferror(stream->f);
  if (written && sync) written = fsync(fileno(stream->f)) == 0;
  int error = written ? 0 : errno;
  if (fclose(stream->f) != 0 && !error) error = errno;
  return error;
}

static int cannot_write(lua_State *L, const char *path, int error) {
  lua_pushfstring(L, "%s: cannot be written: %s", path, strerror(error));
  return lua_error(L);
}

/* replace_file(path, write). A device or a pipe cannot be replaced, and is written to directly. */
static int replace_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  char resolved[PATH_MAX], temporary[PATH_MAX + sizeof ".XXXXXX"];
  struct stat old;
  bool exists = stat(path, &old) == 0;
  bool direct = exists && !S_ISREG(old.st_mode);
  const char *target = realpath(path, resolved) ? resolved : path;
  snprintf(temporary, sizeof temporary, "%s.XXXXXX", target);
  lua_settop(L, 2);
  luaL_Stream *stream = lua_newuserdatauv(L, sizeof *stream, 0);
  stream->closef = NULL;
  luaL_setmetatable(L, LUA_FILEHANDLE);
  stream->f = direct ? fopen(path, "w") : open_beside(temporary, exists ? &old : NULL);
  if (!stream->f) return cannot_write(L, path, errno);
  stream->closef = close_stream;

  lua_pushvalue(L, 2);
  lua_pushvalue(L, 3);
  bool raised = lua_pcall(L, 1, 0, 0) != LUA_OK;
  int error = finish_stream(stream, !direct);
  if (!raised && !error && !direct && rename(temporary, target) != 0) error = errno;
  if ((raised || error) && !direct) unlink(temporary);
  if (raised) return lua_error(L);
  return error ? cannot_write(L, path, error) : 0;
}

int luaopen_opcost_system(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"is_terminal", is_terminal},   {"sleep", sleep_for},      {"now", now}, {"cores", cores},
      {"replace_file", replace_file}, {"parallel", oc_parallel}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
