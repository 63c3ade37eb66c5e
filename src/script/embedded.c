#include "script/embedded.h"

#include <lauxlib.h>
#include <string.h>

bool oc_load_embedded(lua_State *L, const oc_embedded *files, const char *name) {
  const oc_embedded *file = files;
  while (file->name && strcmp(file->name, name) != 0) file++;
  if (!file->name) return false;
  if (luaL_loadbuffer(L, (const char *)file->chunk, file->size, name) != LUA_OK) lua_error(L);
  return true;
}
