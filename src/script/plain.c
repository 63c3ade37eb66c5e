/* Lua functions that need no engine. Both the runtime and the Lua module have them. */
#include "base/suggest.h"
#include "script/script.h"

typedef struct total {
  bool multiply, whole, wrapped;
  lua_Integer integer;
  lua_Number real;
} total;

static void take_number(lua_State *L, total *t, int at) {
  if (lua_isinteger(L, at)) {
    lua_Integer n = lua_tointeger(L, at);
    t->wrapped |= t->multiply ? __builtin_mul_overflow(t->integer, n, &t->integer)
                              : __builtin_add_overflow(t->integer, n, &t->integer);
  } else if (lua_type(L, at) == LUA_TNUMBER) {
    t->whole = false;
  } else {
    luaL_error(L, "a number or a list of numbers expected, got %s", luaL_typename(L, at));
  }
  t->real = t->multiply ? t->real * lua_tonumber(L, at) : t->real + lua_tonumber(L, at);
}

/* Lua's own arithmetic, but an error where integers would wrap. */
static int fold(lua_State *L, bool multiply) {
  total t = {multiply, true, false, multiply, multiply};
  for (int i = 1, count = lua_gettop(L); i <= count; i++) {
    if (!lua_istable(L, i)) take_number(L, &t, i);
    for (lua_Integer j = 1, length = lua_istable(L, i) ? luaL_len(L, i) : 0; j <= length; j++) {
      lua_geti(L, i, j);
      take_number(L, &t, -1);
      lua_pop(L, 1);
    }
  }
  /* A factor of 0 undoes an overflow before it. */
  if (t.whole && t.wrapped && !(multiply && t.integer == 0 && !(t.real > 0 || t.real < 0)))
    return luaL_error(L, "a count overflows 64 bits");
  if (t.whole)
    lua_pushinteger(L, t.integer);
  else
    lua_pushnumber(L, t.real);
  return 1;
}

static int product(lua_State *L) { return fold(L, true); }
static int sum(lua_State *L) { return fold(L, false); }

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
