#include "script/built_in.h"

#include <string.h>

#include "script/fields.h"

const char *oc_within_built_in(const char *path) {
  size_t length = strlen(OC_BUILT_IN_FOLDER);
  return strncmp(path, OC_BUILT_IN_FOLDER, length) == 0 ? path + length : NULL;
}

bool oc_add_built_in_file(luaL_Buffer *contents, const char *name) {
  const oc_embedded *file = oc_find_embedded(oc_built_in_files, name);
  if (file) luaL_addlstring(contents, (const char *)file->chunk, file->size);
  return file != NULL;
}

/* The table is in the order of its paths, so the files of a subfolder are together. */
void oc_push_built_in_names(lua_State *L, const char *folder) {
  size_t folder_length = strlen(folder);
  const char *last = "";
  lua_newtable(L);
  for (const oc_embedded *file = oc_built_in_files; file->name; file++) {
    if (strncmp(file->name, folder, folder_length) != 0) continue;
    const char *name = file->name + folder_length;
    size_t length = strcspn(name, "/");
    if (strncmp(name, last, length + 1) == 0) continue;
    last = name;
    lua_pushlstring(L, name, length);
    oc_append(L);
  }
}
