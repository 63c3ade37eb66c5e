/* Lua modules that are compiled into a binary. */
#ifndef OC_EMBEDDED_H
#define OC_EMBEDDED_H

#include <lua.h>
#include <stdbool.h>

/* A list of these ends in a NULL name. */
typedef struct oc_embedded {
  const char *name;
  const unsigned char *chunk;
  size_t size;
} oc_embedded;
extern const oc_embedded oc_runtime_files[];

/* NULL if the list has no such file. */
const oc_embedded *oc_find_embedded(const oc_embedded *files, const char *name);

/* Pushes the module's chunk, or returns false if the list has no such module. */
bool oc_load_embedded(lua_State *L, const oc_embedded *files, const char *name);

#endif
