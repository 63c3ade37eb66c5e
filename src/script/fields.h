/* Reading and filling the table at the top of a Lua stack. */
#ifndef OC_FIELDS_H
#define OC_FIELDS_H

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

/* 0 unless the field is a whole number. */
static inline int64_t oc_get_integer(lua_State *L, const char *field) {
  lua_getfield(L, -1, field);
  int64_t integer = lua_tointeger(L, -1);
  lua_pop(L, 1);
  return integer;
}

/* These two give `otherwise` for a field that is nil. */
static inline double oc_get_number(lua_State *L, const char *field, double otherwise) {
  double number = lua_getfield(L, -1, field) == LUA_TNIL ? otherwise : lua_tonumber(L, -1);
  lua_pop(L, 1);
  return number;
}

static inline bool oc_get_flag(lua_State *L, const char *field, bool otherwise) {
  bool flag = lua_getfield(L, -1, field) == LUA_TNIL ? otherwise : lua_toboolean(L, -1);
  lua_pop(L, 1);
  return flag;
}

/* NULL unless the field is a string. It is valid while the table holds it. */
static inline const char *oc_get_text(lua_State *L, const char *field) {
  const char *text = lua_getfield(L, -1, field) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
  lua_pop(L, 1);
  return text;
}

/* A NULL text sets nothing. */
static inline void oc_set_text(lua_State *L, const char *field, const char *text) {
  if (!text) return;
  lua_pushstring(L, text);
  lua_setfield(L, -2, field);
}

static inline void oc_set_integer(lua_State *L, const char *field, int64_t integer) {
  lua_pushinteger(L, integer);
  lua_setfield(L, -2, field);
}

static inline void oc_set_number(lua_State *L, const char *field, double number) {
  lua_pushnumber(L, number);
  lua_setfield(L, -2, field);
}

static inline void oc_set_flag(lua_State *L, const char *field, bool flag) {
  lua_pushboolean(L, flag);
  lua_setfield(L, -2, field);
}

/* Pops a value onto the end of the list beneath it. */
static inline void oc_append(lua_State *L) {
  lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
}

#endif
