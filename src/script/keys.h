/* Finding a misspelt key in a Lua table. */
#ifndef OC_KEYS_H
#define OC_KEYS_H

#include <lua.h>

/* If the table at `at` has a key that is not listed, pushes it in quotes, with a suggestion, and
 * returns that text. Else returns NULL. Of several it takes the first in byte order, since the
 * order of a Lua table changes from run to run. */
const char *oc_push_unknown_key(lua_State *L, int at, const char *const *keys, size_t count);

/* Raises "unknown WHAT field 'KEY'" for such a key. */
void oc_check_keys(lua_State *L, int at, const char *what, const char *const *keys, size_t count);

/* Raises "unknown WHAT 'key'", suggesting a string key of the table at `known`. */
int oc_unknown_key(lua_State *L, const char *what, int key, int known);

#endif
