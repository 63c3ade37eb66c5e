/* A hash map from byte strings to pointers. Start one as `(oc_map){.arena = arena}`. */
#ifndef OC_MAP_H
#define OC_MAP_H

#include "base/arena.h"

typedef struct oc_entry {
  union {
    void *pointer;
    const void *constant;
    int64_t number;
  };
  uint32_t size;
  _Alignas(8) char key[]; /* a copy, with a NUL after it */
} oc_entry;

typedef struct oc_map {
  oc_arena *arena;
  OC_LIST(oc_entry *) entries; /* in order of insertion; an entry never moves */
  struct {
    uint64_t *items; /* half of the key's hash, and 1 + the entry's index */
    size_t count;
  } slots;
} oc_map;

/* NULL if the key is not there. */
oc_entry *oc_map_find(const oc_map *map, const void *key, size_t size);
/* The key's entry. A new one is zeroed, and sets *added unless that is NULL. */
oc_entry *oc_map_put(oc_map *map, const void *key, size_t size, bool *added);

/* The same two, with an address as the key. */
static inline oc_entry *oc_map_find_address(const oc_map *map, const void *address) {
  return oc_map_find(map, (const void *)&address, sizeof address);
}

static inline oc_entry *oc_map_put_address(oc_map *map, const void *address, bool *added) {
  return oc_map_put(map, (const void *)&address, sizeof address, added);
}

/* The same keys in the same order. What the entries point to is not copied. */
oc_map oc_map_copy(oc_arena *arena, const oc_map *map);

#endif
