/* The Lua module opcost.gzip. */
#include "command/command.h"

#include "command/scratch.h"
#include "read/common/gzip.h"

#include <errno.h>
#include <string.h>
#include <zlib.h>

#define FILE_TYPE "opcost.gzip.file"

enum { CHUNK_BYTES = 64 * 1024 };

static int close_file(lua_State *L) {
  gzFile *file = luaL_checkudata(L, 1, FILE_TYPE);
  if (*file) gzclose(*file);
  *file = NULL;
  return 0;
}

static gzFile open_file(lua_State *L, const char *path) {
  gzFile *file = lua_newuserdatauv(L, sizeof(gzFile), 0);
  *file = NULL;
  luaL_setmetatable(L, FILE_TYPE);
  lua_toclose(L, -1);
  *file = gzopen(path, "rb");
  return *file;
}

/* read(path, limit) returns the first `limit` bytes of a file, unpacked if it is gzip. */
static int read_file(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  size_t left = (size_t)luaL_checkinteger(L, 2);
  gzFile file = open_file(L, path);
  if (!file) {
    lua_pushfstring(L, "%s: %s", path, strerror(errno));
    return lua_error(L);
  }

  luaL_Buffer bytes;
  luaL_buffinit(L, &bytes);
  while (left > 0) {
    unsigned wanted = left < CHUNK_BYTES ? (unsigned)left : CHUNK_BYTES;
    int got = gzread(file, luaL_prepbuffsize(&bytes, wanted), wanted);
    if (got <= 0) break;
    luaL_addsize(&bytes, (size_t)got);
    left -= (size_t)got;
  }
  luaL_pushresult(&bytes);
  int status = Z_OK;
  const char *message = gzerror(file, &status); /* it starts with the path */
  if (status == Z_OK) return 1;
  lua_pushstring(L, message);
  return lua_error(L);
}

typedef struct unpacking {
  oc_arena *arena;
  oc_file file;
} unpacking;

static void gunzip(void *argument) {
  unpacking *job = argument;
  oc_gunzip(job->arena, &job->file);
}

/* unpack(bytes) returns what they hold if they are gzipped, and otherwise the same bytes. */
static int unpack(lua_State *L) {
  oc_bytes_view bytes = oc_check_bytes(L, 1);
  unpacking job = {oc_push_scratch(L), {.bytes = bytes}};
  oc_run_guarded(L, job.arena, gunzip, &job);
  if (job.file.bytes.data == bytes.data)
    lua_pushvalue(L, 1);
  else
    lua_pushlstring(L, (const char *)job.file.bytes.data, job.file.bytes.size);
  return 1;
}

int luaopen_opcost_gzip(lua_State *L) {
  static const luaL_Reg functions[] = {{"read", read_file}, {"unpack", unpack}, {NULL, NULL}};
  luaL_newmetatable(L, FILE_TYPE);
  lua_pushcfunction(L, close_file);
  lua_setfield(L, -2, "__close");
  luaL_newlib(L, functions);
  return 1;
}
