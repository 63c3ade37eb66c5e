/* Interning: equal texts, tensors and attributes are one object, so that equal ops can be told by
 * comparing pointers. */
#ifndef OC_POOL_H
#define OC_POOL_H

#include "base/map.h"

typedef struct oc_pool {
  oc_arena *arena;
  const struct oc_pool *parent; /* searched first, as are its own parents; it outlives this pool */
  oc_map texts, tensors, attrs;
  OC_LIST(uint64_t) key; /* scratch */
} oc_pool;

/* While a pool is in use, its parents must not grow. */
void oc_pool_init(oc_pool *pool, oc_arena *arena, const oc_pool *parent);

/* The result ends in a NUL. */
const char *oc_intern(oc_pool *pool, const char *text, size_t length);
const char *oc_intern_string(oc_pool *pool, const char *string);
const char *oc_intern_or_null(oc_pool *pool, const char *string);

/* Scratch memory for a key, valid until the next call. */
uint64_t *oc_pool_key(oc_pool *pool, size_t words);

#endif
