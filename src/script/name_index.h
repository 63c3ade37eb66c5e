/* Finds a Lua string among a fixed list of names. Lua keeps one copy of each short string, so its
 * address will do, and that is quicker than a table. */
#ifndef OC_NAME_INDEX_H
#define OC_NAME_INDEX_H

#include <lua.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OC_NAME_SLOTS = 64, OC_NO_NAME = -1 };

typedef struct oc_name_index {
  const char *const *names;
  int count; /* fewer than the slots */
  const void *addresses[OC_NAME_SLOTS];
  uint8_t positions[OC_NAME_SLOTS];
} oc_name_index;

/* Also sets the names as keys of the table at the top of the stack, which must keep them alive. */
void oc_index_names(oc_name_index *index, lua_State *L, const char *const *names, size_t count);

static inline size_t oc_name_slot(const void *address) {
  enum { ALIGNMENT = 16 };
  return (uintptr_t)address / ALIGNMENT % OC_NAME_SLOTS;
}

/* The position of the value at a stack index among the names, or OC_NO_NAME. */
static inline int oc_find_name(const oc_name_index *index, lua_State *L, int at) {
  const void *address = lua_topointer(L, at);
  for (size_t slot = oc_name_slot(address);; slot = (slot + 1) % OC_NAME_SLOTS) {
    if (!index->addresses[slot]) return OC_NO_NAME;
    if (index->addresses[slot] == address) return index->positions[slot];
  }
}

/* The room on the stack that the two functions below need, with some to spare for their caller. */
static inline int oc_spread_slots(const oc_name_index *index) {
  return 2 * index->count + LUA_MINSTACK;
}

/* Pushes the values of a table's own fields, and sets at[position] to the stack index of each.
 * Returns false at a key that is none of the names. */
bool oc_spread_fields(int *at, const oc_name_index *index, lua_State *L, int table);

/* After that, the same for the fields that the table has through its metatable. */
void oc_spread_inherited(int *at, const oc_name_index *index, lua_State *L, int table);

#endif
