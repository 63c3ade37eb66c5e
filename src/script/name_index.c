#include "script/name_index.h"

void oc_index_names(oc_name_index *index, lua_State *L, const char *const *names, size_t count) {
  *index = (oc_name_index){.names = names, .count = (int)count};
  for (size_t i = 0; i < count; i++) {
    lua_pushstring(L, names[i]);
    const void *address = lua_topointer(L, -1);
    lua_pushboolean(L, 1);
    lua_rawset(L, -3);
    size_t slot = oc_name_slot(address);
    while (index->addresses[slot]) slot = (slot + 1) % OC_NAME_SLOTS;
    index->addresses[slot] = address;
    index->positions[slot] = (uint8_t)i;
  }
}

bool oc_spread_fields(int *at, const oc_name_index *index, lua_State *L, int table) {
  int key = lua_gettop(L) + 1;
  lua_pushnil(L);
  while (lua_next(L, table)) {
    int position = oc_find_name(index, L, key);
    if (position == OC_NO_NAME) return false;
    at[position] = key + 1;
    lua_pushvalue(L, key); /* to go on from */
    key += 2;
  }
  return true;
}

void oc_spread_inherited(int *at, const oc_name_index *index, lua_State *L, int table) {
  if (!lua_getmetatable(L, table)) return;
  for (int i = 0; i < index->count; i++)
    if (!at[i] && lua_getfield(L, table, index->names[i]) != LUA_TNIL) at[i] = lua_gettop(L);
}
