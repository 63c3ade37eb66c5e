/* Filling the table at the top of the stack. */
#ifndef OC_MODULE_TABLES_H
#define OC_MODULE_TABLES_H

#include <lua.h>
#include <stddef.h>

/* A NULL text is nil. */
static inline void oc_set_string(lua_State *L, const char *field, const char *text) {
  lua_pushstring(L, text);
  lua_setfield(L, -2, field);
}

/* Pops a value into the list beneath it. `index` counts from 0. */
static inline void oc_set_item(lua_State *L, size_t index) {
  lua_rawseti(L, -2, (lua_Integer)index + 1);
}

#endif
