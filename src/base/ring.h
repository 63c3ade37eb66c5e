/* A cache of fixed size, from byte strings to values. New entries overwrite the oldest, in memory
 * that is used again and again, so adding one neither allocates nor fails. */
#ifndef OC_RING_H
#define OC_RING_H

#include "base/arena.h"

typedef struct oc_ring {
  char *bytes;
  size_t size;
  uint64_t end; /* the position after the latest entry. Positions only grow, past `size` too */
  struct oc_bucket *buckets;
  size_t bucket_count;
} oc_ring;

/* `size` is a power of two, and is well above that of any key with its value. */
oc_ring oc_ring_new(oc_arena *arena, size_t size);

/* A key with its hash, so that a miss and the entry that follows it hash only once. */
typedef struct oc_ring_key {
  const void *bytes;
  size_t size;
  uint64_t hash;
} oc_ring_key;

oc_ring_key oc_ring_key_of(const void *bytes, size_t size);

/* The key's value, which is valid until the next entry is added; or NULL. */
const void *oc_ring_find(const oc_ring *ring, const oc_ring_key *key);
void oc_ring_add(oc_ring *ring, const oc_ring_key *key, const void *value, size_t value_size);

#endif
