#include "read/protobuf/cache.h"

/* Longer messages seldom repeat, and a file with more different ones gains little. */
enum { MAX_MESSAGE_BYTES = 256, MAX_ENTRIES = 16 * 1024 };

static bool is_cacheable(oc_bytes_view message) {
  return message.size > 0 && message.size <= MAX_MESSAGE_BYTES;
}

const void *oc_cache_find(const oc_map *cache, oc_bytes_view message) {
  if (!is_cacheable(message)) return NULL;
  const oc_entry *entry = oc_map_find(cache, message.data, message.size);
  return entry ? entry->constant : NULL;
}

void oc_cache_put(oc_map *cache, oc_bytes_view message, const void *value, size_t size) {
  if (!is_cacheable(message) || cache->entries.count >= MAX_ENTRIES) return;
  oc_entry *entry = oc_map_put(cache, message.data, message.size, NULL);
  entry->constant = oc_copy(cache->arena, value, 1, size);
}
