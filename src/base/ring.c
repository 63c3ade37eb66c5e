#include "base/ring.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* With entries of some 300 bytes, few buckets are ever full. */
enum { WAYS = 7, BYTES_PER_BUCKET = 1024, TAG_SHIFT = 48, ALIGNMENT = 8 };

/* A miss reads only this, so the entries' positions are kept apart from it. */
typedef struct oc_bucket {
  uint16_t tags[WAYS]; /* the top of each key's hash */
  uint16_t oldest;     /* the way that the next entry takes */
} oc_bucket;

/* Its value follows its key. */
typedef struct entry {
  uint64_t key_size;
  char key[];
} entry;

static size_t aligned(size_t size) { return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT; }

oc_ring oc_ring_new(oc_arena *arena, size_t size) {
  size_t bucket_count = size / BYTES_PER_BUCKET;
  return (oc_ring){.bytes = oc_alloc(arena, size, 1),
                   .size = size,
                   .end = 2 * (uint64_t)size, /* so position 0 counts as overwritten */
                   .buckets = OC_NEW(arena, oc_bucket, bucket_count),
                   .positions = OC_NEW(arena, uint64_t, bucket_count * WAYS),
                   .bucket_count = bucket_count};
}

static entry *entry_at(const oc_ring *ring, uint64_t position) {
  return (entry *)(ring->bytes + (position & (ring->size - 1)));
}

static size_t bucket_index(const oc_ring *ring, const oc_ring_key *key) {
  return key->hash & (ring->bucket_count - 1);
}

static uint16_t tag_of(const oc_ring_key *key) { return (uint16_t)(key->hash >> TAG_SHIFT); }

oc_ring_key oc_ring_key_of(const void *bytes, size_t size) {
  return (oc_ring_key){bytes, size, XXH3_64bits(bytes, size)};
}

const void *oc_ring_find(const oc_ring *ring, const oc_ring_key *key) {
  size_t index = bucket_index(ring, key);
  for (size_t way = 0; way < WAYS; way++) {
    if (ring->buckets[index].tags[way] != tag_of(key)) continue;
    uint64_t position = ring->positions[index * WAYS + way];
    bool is_overwritten = ring->end - position > ring->size;
    if (is_overwritten) continue;
    const entry *found = entry_at(ring, position);
    if (found->key_size == key->size && memcmp(found->key, key->bytes, key->size) == 0)
      return found->key + aligned(key->size);
  }
  return NULL;
}

/* An entry is never split over the two ends of the ring. */
static uint64_t take_room(oc_ring *ring, size_t size) {
  size_t left = ring->size - (ring->end & (ring->size - 1));
  if (size > left) ring->end += left;
  ring->end += size;
  return ring->end - size;
}

void oc_ring_add(oc_ring *ring, const oc_ring_key *key, const void *value, size_t value_size) {
  uint64_t position = take_room(ring, sizeof(entry) + aligned(key->size) + aligned(value_size));
  entry *added = entry_at(ring, position);
  added->key_size = key->size;
  memcpy(added->key, key->bytes, key->size);
  memcpy(added->key + aligned(key->size), value, value_size);

  size_t index = bucket_index(ring, key);
  oc_bucket *bucket = &ring->buckets[index];
  bucket->tags[bucket->oldest] = tag_of(key);
  ring->positions[index * WAYS + bucket->oldest] = position;
  bucket->oldest = (bucket->oldest + 1) % WAYS;
}
