/* What small messages were read as, by their bytes. Models repeat the same attributes and types
 * thousands of times, and a cache hit saves unpacking one. */
#ifndef OC_PROTOBUF_CACHE_H
#define OC_PROTOBUF_CACHE_H

#include "base/map.h"
#include "read/common/bytes.h"

/* The value that was stored for this message, or NULL. */
const void *oc_cache_find(const oc_map *cache, oc_bytes_view message);

/* Copies `size` bytes of `value`. Does nothing for a large message, or once the cache is full. */
void oc_cache_put(oc_map *cache, oc_bytes_view message, const void *value, size_t size);

#endif
