/* The Lua module opcost.gzip. */
#include "command/command.h"

#include "command/scratch.h"
#include "read/common/gzip.h"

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
  static const luaL_Reg functions[] = {{"unpack", unpack}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
