/* opcost.json: Lua values to and from JSON text. */
#ifndef OC_API_LUA_JSON_H
#define OC_API_LUA_JSON_H

#include <lua.h>

/* Pushes the library's table. */
void oc_push_json_library(lua_State *L);

/* Replaces the value at the top of the stack with its JSON text. */
void oc_encode_json(lua_State *L);

/* JSON's null, as the library has it. */
static inline void oc_push_null(lua_State *L) { lua_pushlightuserdata(L, NULL); }

#endif
