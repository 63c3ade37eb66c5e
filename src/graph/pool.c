#include "graph/pool.h"

#include <string.h>

void oc_pool_init(oc_pool *pool, oc_arena *arena, const oc_pool *parent) {
  oc_map empty = {.arena = arena};
  *pool =
      (oc_pool){.arena = arena, .parent = parent, .texts = empty, .tensors = empty, .attrs = empty};
}

const char *oc_intern(oc_pool *pool, const char *text, size_t length) {
  for (const oc_pool *outer = pool->parent; outer; outer = outer->parent) {
    const oc_entry *entry = oc_map_find(&outer->texts, text, length);
    if (entry) return entry->key;
  }
  return oc_map_put(&pool->texts, text, length, NULL)->key;
}

const char *oc_intern_string(oc_pool *pool, const char *string) {
  return oc_intern(pool, string, strlen(string));
}

const char *oc_intern_or_null(oc_pool *pool, const char *string) {
  return string ? oc_intern_string(pool, string) : NULL;
}

uint64_t *oc_pool_key(oc_pool *pool, size_t words) {
  return OC_RESERVE(pool->arena, pool->key, words);
}
