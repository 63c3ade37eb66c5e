/* The shipped rules inside the library, in a build with OPCOST_EMBED_RULES. They stand in for the
 * files of a folder that does not exist. */
#ifndef OC_BUILT_IN_H
#define OC_BUILT_IN_H

#include <lauxlib.h>

#include "script/embedded.h"

#define OC_BUILT_IN_FOLDER "(built in)/"

/* By their paths within that folder. It is empty in any other build. */
extern const oc_embedded oc_built_in_files[];

/* The path within that folder; NULL for a path that is outside it. */
const char *oc_within_built_in(const char *path);

/* Adds the file's bytes to a buffer. False if there is no such file. */
bool oc_add_built_in_file(luaL_Buffer *contents, const char *name);

/* Pushes a list of the names in a folder. */
void oc_push_built_in_names(lua_State *L, const char *folder);

#endif
