#include "base/map.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static uint64_t *probe(const oc_map *map, const void *key, size_t size, uint32_t hash) {
  size_t mask = map->slots.count - 1;
  for (size_t i = hash & mask;; i = (i + 1) & mask) {
    uint64_t *slot = &map->slots.items[i];
    if (!*slot) return slot;
    if (*slot >> 32 != hash) continue;
    const oc_entry *entry = map->entries.items[(uint32_t)*slot - 1];
    if (entry->size == size && (!size || memcmp(entry->key, key, size) == 0)) return slot;
  }
}

static void enlarge(oc_map *map) {
  size_t count = map->slots.count ? 4 * map->slots.count : 16;
  uint64_t *slots = OC_NEW(map->arena, uint64_t, count);
  for (size_t old = 0; old < map->slots.count; old++) {
    uint64_t slot = map->slots.items[old];
    if (!slot) continue;
    size_t i = (slot >> 32) & (count - 1);
    while (slots[i]) i = (i + 1) & (count - 1);
    slots[i] = slot;
  }
  map->slots.items = slots;
  map->slots.count = count;
}

oc_entry *oc_map_find(const oc_map *map, const void *key, size_t size) {
  if (!map->entries.count) return NULL;
  uint64_t slot = *probe(map, key, size, (uint32_t)XXH3_64bits(key, size));
  return slot ? map->entries.items[(uint32_t)slot - 1] : NULL;
}

oc_entry *oc_map_put(oc_map *map, const void *key, size_t size, bool *added) {
  if (4 * map->entries.count >= 3 * map->slots.count) enlarge(map);
  uint32_t hash = (uint32_t)XXH3_64bits(key, size);
  uint64_t *slot = probe(map, key, size, hash);
  if (added) *added = !*slot;
  if (*slot) return map->entries.items[(uint32_t)*slot - 1];
  if (size > UINT32_MAX) oc_fail(map->arena->guard, OPCOST_ERROR_LIMIT, "a text of over 4 GiB");
  oc_entry *entry = oc_alloc(map->arena, sizeof *entry + size + 1, 1);
  entry->size = (uint32_t)size;
  if (size) memcpy(entry->key, key, size);
  *OC_PUSH(map->arena, map->entries) = entry;
  *slot = (uint64_t)hash << 32 | map->entries.count;
  return entry;
}

oc_map oc_map_copy(oc_arena *arena, const oc_map *map) {
  oc_map copy = {.arena = arena};
  for (size_t i = 0; i < map->entries.count; i++) {
    const oc_entry *entry = map->entries.items[i];
    oc_map_put(&copy, entry->key, entry->size, NULL)->number = entry->number;
  }
  return copy;
}
