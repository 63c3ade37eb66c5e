/* Files that are part of a binary, such as compiled Lua modules. */
#ifndef OC_EMBEDDED_H
#define OC_EMBEDDED_H

#include <lua.h>
#include <stdbool.h>

/* A list of these ends in a NULL name. */
typedef struct oc_embedded {
  const char *name;
  const unsigned char *bytes;
  size_t size;
} oc_embedded;
extern const oc_embedded oc_runtime_files[];

/* Pushes the module's chunk, or returns false if the list has no such module. */
bool oc_load_embedded(lua_State *L, const oc_embedded *files, const char *name);

#endif
