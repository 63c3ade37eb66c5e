#include "api/lua_json.h"

#include <jansson.h>
#include <lauxlib.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#define OWNER_TYPE "opcost.JsonOwner"
#define OBJECT_TYPE "opcost.JsonObject"
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

enum { MAX_DEPTH = 200, REAL_DIGITS = 15 };

/* Owns what Jansson has made, since any Lua call may jump out. */
typedef struct owner {
  json_t *value;
  char *text;
} owner;

static int close_owner(lua_State *L) {
  owner *held = lua_touserdata(L, 1);
  json_decref(held->value);
  free(held->text);
  *held = (owner){0};
  return 0;
}

static owner *push_owner(lua_State *L) {
  owner *held = lua_newuserdatauv(L, sizeof *held, 0);
  *held = (owner){0};
  luaL_newmetatable(L, OWNER_TYPE);
  lua_pushcfunction(L, close_owner);
  lua_setfield(L, -2, "__close");
  lua_setmetatable(L, -2);
  lua_toclose(L, -1);
  return held;
}

/* ---- Encoding ---- */

/* Lua takes this very message as a failed allocation of its own. */
static int raise_no_memory(lua_State *L) {
  lua_pushliteral(L, "not enough memory");
  return lua_error(L);
}

static bool is_ascii(char byte) { return (unsigned char)byte < 0x80; }

/* Jansson does not say whether it lacked memory, or the key is not UTF-8. */
static void raise_for_key(lua_State *L, const char *key) {
  for (const char *byte = key; *byte; byte++)
    if (!is_ascii(*byte)) luaL_error(L, "JSON cannot hold the key '%s'", key);
  raise_no_memory(L);
}

/* Names come from files, and JSON has no way to write bytes that are not UTF-8. */
static json_t *from_text(lua_State *L) {
  size_t length = 0;
  const char *text = lua_tolstring(L, -1, &length);
  json_t *string = json_stringn(text, length);
  if (string) return string;

  luaL_Buffer clean;
  luaL_buffinit(L, &clean);
  for (size_t i = 0; i < length; i++) {
    if (is_ascii(text[i]))
      luaL_addchar(&clean, text[i]);
    else
      luaL_addstring(&clean, REPLACEMENT_CHARACTER);
  }
  luaL_pushresult(&clean);
  string = json_stringn(lua_tostring(L, -1), lua_rawlen(L, -1));
  lua_pop(L, 1);
  return string;
}

static json_t *from_number(lua_State *L) {
  if (lua_isinteger(L, -1)) return json_integer(lua_tointeger(L, -1));
  double number = lua_tonumber(L, -1);
  return isfinite(number) ? json_real(number) : json_null();
}

/* A table is an object if it has keys but no list items, or is empty and marked as one. */
static bool is_object(lua_State *L) {
  if (lua_rawlen(L, -1)) return false;
  lua_pushnil(L);
  if (lua_next(L, -2)) {
    lua_pop(L, 2);
    return true;
  }
  if (!lua_getmetatable(L, -1)) return false;
  luaL_getmetatable(L, OBJECT_TYPE);
  bool marked = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return marked;
}

/* The value at the top of the stack. A table becomes an empty container, for fill(). */
static json_t *from_value(lua_State *L) {
  switch (lua_type(L, -1)) {
  case LUA_TBOOLEAN: return json_boolean(lua_toboolean(L, -1));
  case LUA_TSTRING: return from_text(L);
  case LUA_TTABLE: return is_object(L) ? json_object() : json_array();
  case LUA_TNUMBER: return from_number(L);
  case LUA_TNIL:
  case LUA_TLIGHTUSERDATA: return json_null();
  default: luaL_error(L, "JSON cannot hold a %s", luaL_typename(L, -1)); return NULL;
  }
}

static void fill(lua_State *L, json_t *container, int depth);

static void fill_array(lua_State *L, json_t *array, int depth) {
  size_t count = lua_rawlen(L, -1);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    json_t *item = from_value(L);
    if (json_array_append_new(array, item)) raise_no_memory(L);
    fill(L, item, depth + 1);
    lua_pop(L, 1);
  }
}

static void fill_object(lua_State *L, json_t *object, int depth) {
  lua_pushnil(L);
  while (lua_next(L, -2)) {
    const char *key = luaL_tolstring(L, -2, NULL);
    lua_insert(L, -2);
    json_t *item = from_value(L);
    if (json_object_set_new(object, key, item)) raise_for_key(L, key);
    fill(L, item, depth + 1);
    lua_pop(L, 2);
  }
}

static void fill(lua_State *L, json_t *container, int depth) {
  if (!json_is_array(container) && !json_is_object(container)) return;
  if (depth > MAX_DEPTH) luaL_error(L, "the value nests too deeply for JSON");
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  if (json_is_array(container))
    fill_array(L, container, depth);
  else
    fill_object(L, container, depth);
}

static int encode(lua_State *L) {
  size_t style = JSON_COMPACT | JSON_SORT_KEYS | JSON_ENCODE_ANY | JSON_REAL_PRECISION(REAL_DIGITS);
  luaL_checkany(L, 1);
  owner *held = push_owner(L);
  lua_pushvalue(L, 1);
  held->value = from_value(L);
  fill(L, held->value, 0);
  held->text = json_dumps(held->value, style);
  if (!held->text) return raise_no_memory(L);
  lua_pushstring(L, held->text);
  return 1;
}

void oc_encode_json(lua_State *L) {
  lua_pushcfunction(L, encode);
  lua_insert(L, -2);
  lua_call(L, 1, 1);
}

/* ---- Decoding ---- */

static void push_value(lua_State *L, json_t *value);

static void push_object(lua_State *L, json_t *object) {
  size_t count = json_object_size(object);
  lua_createtable(L, 0, (int)count);
  if (!count) luaL_setmetatable(L, OBJECT_TYPE);
  const char *key = NULL;
  json_t *item = NULL;
  json_object_foreach(object, key, item) {
    push_value(L, item);
    lua_setfield(L, -2, key);
  }
}

static void push_array(lua_State *L, const json_t *array) {
  size_t count = json_array_size(array);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    push_value(L, json_array_get(array, i));
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

static void push_value(lua_State *L, json_t *value) {
  luaL_checkstack(L, 4, "JSON nests too deeply");
  switch (json_typeof(value)) {
  case JSON_OBJECT: push_object(L, value); break;
  case JSON_ARRAY: push_array(L, value); break;
  case JSON_STRING: lua_pushlstring(L, json_string_value(value), json_string_length(value)); break;
  case JSON_INTEGER: lua_pushinteger(L, json_integer_value(value)); break;
  case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
  case JSON_NULL: oc_push_null(L); break;
  default: lua_pushboolean(L, json_is_true(value));
  }
}

static int decode(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checklstring(L, 1, &length);
  json_error_t error;
  owner *held = push_owner(L);
  held->value = json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL, &error);
  if (!held->value) {
    lua_pushfstring(L, "line %d, column %d: %s", error.line, error.column, error.text);
    return lua_error(L);
  }
  push_value(L, held->value);
  return 1;
}

static int mark_object(lua_State *L) {
  if (lua_isnoneornil(L, 1)) {
    lua_settop(L, 0);
    lua_newtable(L);
  }
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  luaL_setmetatable(L, OBJECT_TYPE);
  return 1;
}

void oc_push_json_library(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"encode", encode}, {"decode", decode}, {"object", mark_object}, {NULL, NULL}};
  luaL_newmetatable(L, OBJECT_TYPE);
  lua_pop(L, 1);
  luaL_newlib(L, functions);
  oc_push_null(L);
  lua_setfield(L, -2, "null");
}
