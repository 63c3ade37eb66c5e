#include "script/graph_table/reader.h"

bool oc_has_field(const oc_table_reader *reader, const char *field) {
  bool found = lua_getfield(reader->L, -1, field) != LUA_TNIL;
  lua_pop(reader->L, 1);
  return found;
}

bool oc_flag_field(const oc_table_reader *reader, const char *field) {
  int type = lua_getfield(reader->L, -1, field);
  if (type != LUA_TNIL && type != LUA_TBOOLEAN)
    luaL_error(reader->L, "'%s' must be true or false", field);
  bool flag = lua_toboolean(reader->L, -1);
  lua_pop(reader->L, 1);
  return flag;
}

int64_t oc_integer_field(const oc_table_reader *reader, const char *field, int64_t otherwise) {
  int64_t integer = otherwise;
  int whole = 1;
  if (lua_getfield(reader->L, -1, field) != LUA_TNIL)
    integer = lua_tointegerx(reader->L, -1, &whole);
  if (!whole) luaL_error(reader->L, "'%s' must be a whole number", field);
  lua_pop(reader->L, 1);
  return integer;
}

const char *oc_text_field(const oc_table_reader *reader, const char *field, const char *otherwise) {
  lua_State *L = reader->L;
  const char *text = otherwise;
  int type = lua_getfield(L, -1, field);
  if (type == LUA_TSTRING)
    text = oc_program_name(reader->program, lua_tostring(L, -1), lua_rawlen(L, -1));
  else if (type != LUA_TNIL || !otherwise)
    luaL_error(L, "'%s' must be a string", field);
  lua_pop(L, 1);
  return text;
}

size_t oc_push_list_field(const oc_table_reader *reader, const char *field) {
  int type = lua_getfield(reader->L, -1, field);
  if (type == LUA_TNIL) return 0;
  if (type != LUA_TTABLE) luaL_error(reader->L, "'%s' must be a list", field);
  return lua_rawlen(reader->L, -1);
}

void oc_push_table_item(const oc_table_reader *reader, size_t index, const char *list) {
  if (lua_rawgeti(reader->L, -1, (lua_Integer)index + 1) != LUA_TTABLE)
    luaL_error(reader->L, "each of '%s' must be a table", list);
}
