#include "script/embedded.h"

#include <lauxlib.h>
#include <string.h>

static const oc_embedded *find(const oc_embedded *files, const char *name) {
  for (const oc_embedded *file = files; file->name; file++)
    if (strcmp(file->name, name) == 0) return file;
  return NULL;
}

bool oc_load_embedded(lua_State *L, const oc_embedded *files, const char *name) {
  const oc_embedded *file = find(files, name);
  if (!file) return false;
  if (luaL_loadbuffer(L, (const char *)file->bytes, file->size, name) != LUA_OK) lua_error(L);
  return true;
}
