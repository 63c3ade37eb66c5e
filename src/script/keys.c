#include "script/keys.h"

#include <lauxlib.h>
#include <stdbool.h>
#include <string.h>

#include "base/suggest.h"

static bool is_listed(lua_State *L, int at, const char *const *keys, size_t count) {
  if (lua_type(L, at) != LUA_TSTRING) return false;
  const char *key = lua_tostring(L, at);
  for (size_t i = 0; i < count; i++)
    if (strcmp(key, keys[i]) == 0) return true;
  return false;
}

/* Puts the text of the key at the top of the stack in `first`, if it comes before what is there. */
static void keep_earlier(lua_State *L, int first) {
  const char *key = luaL_tolstring(L, -1, NULL);
  if (lua_isnil(L, first) || strcmp(key, lua_tostring(L, first)) < 0) lua_copy(L, -1, first);
  lua_pop(L, 1);
}

const char *oc_push_unknown_key(lua_State *L, int at, const char *const *keys, size_t count) {
  int table = lua_absindex(L, at);
  lua_pushnil(L);
  int first = lua_gettop(L);
  lua_pushnil(L);
  while (lua_next(L, table)) {
    lua_pop(L, 1);
    if (!is_listed(L, -1, keys, count)) keep_earlier(L, first);
  }
  if (lua_isnil(L, first)) {
    lua_pop(L, 1);
    return NULL;
  }
  oc_suggestion nearest = {.given = lua_tostring(L, first)};
  for (size_t i = 0; i < count; i++) oc_suggest(&nearest, keys[i]);
  const char *text = lua_pushfstring(L, "'%s'%s", nearest.given, oc_suggestion_text(&nearest));
  lua_replace(L, first);
  return text;
}

void oc_check_keys(lua_State *L, int at, const char *what, const char *const *keys, size_t count) {
  const char *unknown = oc_push_unknown_key(L, at, keys, count);
  if (unknown) luaL_error(L, "unknown %s field %s", what, unknown);
}

int oc_unknown_key(lua_State *L, const char *what, int key, int known) {
  known = lua_absindex(L, known);
  oc_suggestion nearest = {.given = luaL_tolstring(L, key, NULL)};
  for (lua_pushnil(L); lua_next(L, known); lua_pop(L, 1))
    if (lua_type(L, -2) == LUA_TSTRING) oc_suggest(&nearest, lua_tostring(L, -2));
  return luaL_error(L, "unknown %s '%s'%s", what, nearest.given, oc_suggestion_text(&nearest));
}
