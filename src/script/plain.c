#include "script/plain.h"

#include <stdbool.h>

#include "base/suggest.h"

/* A product or a sum, kept both as an integer and as a real. */
typedef struct total {
  bool multiply;
  bool whole;   /* every number so far was an integer */
  bool wrapped; /* `integer` has overflowed */
  lua_Integer integer;
  lua_Number real;
} total;

static void take_number(lua_State *L, total *t, int at) {
  if (lua_type(L, at) != LUA_TNUMBER)
    luaL_error(L, "a number or a list of numbers expected, got %s", luaL_typename(L, at));
  bool whole = lua_isinteger(L, at);
  lua_Integer integer = whole ? lua_tointeger(L, at) : 0;
  t->whole &= whole;
  if (t->multiply) {
    t->wrapped |= __builtin_mul_overflow(t->integer, integer, &t->integer);
    t->real *= lua_tonumber(L, at);
  } else {
    t->wrapped |= __builtin_add_overflow(t->integer, integer, &t->integer);
    t->real += lua_tonumber(L, at);
  }
}

static void take_list(lua_State *L, total *t, int at) {
  lua_Integer length = luaL_len(L, at);
  for (lua_Integer i = 1; i <= length; i++) {
    lua_geti(L, at, i);
    take_number(L, t, -1);
    lua_pop(L, 1);
  }
}

/* Lua's own arithmetic, but an error where integers would wrap. */
static int fold(lua_State *L, bool multiply) {
  int neutral = multiply ? 1 : 0;
  total t = {.multiply = multiply, .whole = true, .integer = neutral, .real = neutral};
  int count = lua_gettop(L);
  for (int i = 1; i <= count; i++) {
    if (lua_istable(L, i))
      take_list(L, &t, i);
    else
      take_number(L, &t, i);
  }
  if (!t.whole) {
    lua_pushnumber(L, t.real);
    return 1;
  }
  /* A factor of 0 undoes an overflow before it. The real is then 0, or NaN if it was infinite. */
  bool has_zero_factor = multiply && !(t.real > 0 || t.real < 0);
  if (t.wrapped && !has_zero_factor)
    return luaL_error(L, "a %s of %f overflows 64 bits", multiply ? "product" : "sum", t.real);
  lua_pushinteger(L, t.integer);
  return 1;
}

/* The usual case is that every argument is an integer, and nothing overflows. */
static inline int fold_integers(lua_State *L, bool multiply) {
  lua_Integer result = multiply ? 1 : 0;
  int count = lua_gettop(L);
  for (int i = 1; i <= count; i++) {
    if (!lua_isinteger(L, i)) return fold(L, multiply);
    lua_Integer number = lua_tointeger(L, i);
    bool wrapped = multiply ? __builtin_mul_overflow(result, number, &result)
                            : __builtin_add_overflow(result, number, &result);
    if (wrapped) return fold(L, multiply);
  }
  lua_pushinteger(L, result);
  return 1;
}

static int product(lua_State *L) { return fold_integers(L, true); }
static int sum(lua_State *L) { return fold_integers(L, false); }

/* suggest(name, names) -> " (did you mean 'x'?)" or "" */
static int suggest(lua_State *L) {
  oc_suggestion nearest = {.given = luaL_checkstring(L, 1)};
  luaL_checktype(L, 2, LUA_TTABLE);
  for (lua_Integer i = 1; lua_rawgeti(L, 2, i) == LUA_TSTRING; lua_pop(L, 1), i++)
    oc_suggest(&nearest, lua_tostring(L, -1));
  lua_pushstring(L, oc_suggestion_text(&nearest));
  return 1;
}

/* where(level) -> "file:line" of a caller, with the file's name in full */
static int where(lua_State *L) {
  lua_Debug caller = {.source = "=?"};
  if (lua_getstack(L, (int)luaL_checkinteger(L, 1), &caller)) lua_getinfo(L, "Sl", &caller);
  bool named = *caller.source == '@' || *caller.source == '=';
  lua_pushfstring(L, "%s:%d", named ? caller.source + 1 : caller.short_src, caller.currentline);
  return 1;
}

const luaL_Reg oc_plain_functions[] = {
    {"product", product}, {"sum", sum}, {"suggest", suggest}, {"where", where}, {NULL, NULL}};
