#include "base/ring.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* A bucket is 64 bytes. With entries of some 400 bytes, few buckets are ever full. */
enum { WAYS = 6, BYTES_PER_BUCKET = 1024, TAG_SHIFT = 48, ALIGNMENT = 8 };

typedef struct oc_bucket {
  uint64_t positions[WAYS];
  uint16_t tags[WAYS]; /* the top of each key's hash */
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
                   .bucket_count = bucket_count};
}

static entry *entry_at(const oc_ring *ring, uint64_t position) {
  return (entry *)(ring->bytes + (position & (ring->size - 1)));
}

static oc_bucket *bucket_of(const oc_ring *ring, uint64_t hash) {
  return &ring->buckets[hash & (ring->bucket_count - 1)];
}

oc_ring_key oc_ring_key_of(const void *bytes, size_t size) {
  return (oc_ring_key){bytes, size, XXH3_64bits(bytes, size)};
}

const void *oc_ring_find(const oc_ring *ring, const oc_ring_key *key) {
  const oc_bucket *bucket = bucket_of(ring, key->hash);
  for (int i = 0; i < WAYS; i++) {
    bool is_overwritten = ring->end - bucket->positions[i] > ring->size;
    if (bucket->tags[i] != key->hash >> TAG_SHIFT || is_overwritten) continue;
    const entry *found = entry_at(ring, bucket->positions[i]);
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

  oc_bucket *bucket = bucket_of(ring, key->hash);
  int oldest = 0;
  for (int i = 1; i < WAYS; i++)
    if (bucket->positions[i] < bucket->positions[oldest]) oldest = i;
  bucket->positions[oldest] = position;
  bucket->tags[oldest] = (uint16_t)(key->hash >> TAG_SHIFT);
}
