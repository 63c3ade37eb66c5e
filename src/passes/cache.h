/* Rules' results that outlast an analysis, so that the next one of the model, or of a copy of it,
 * asks only about the ops that are new. They are found by the addresses of interned types,
 * attributes and tensors, so those analyses all intern in the cache's pool. Nothing in it is freed
 * by itself: once it is full, the model starts a new one. */
#ifndef OC_CACHE_H
#define OC_CACHE_H

#include "graph/pool.h"
#include "script/settings.h"

typedef struct oc_cached_results {
  oc_map by_op;   /* the results live in its arena */
  oc_reads reads; /* all that any of them read */
} oc_cached_results;

typedef struct oc_cache {
  oc_pool *pool;
  oc_cached_results shapes, works;
  int64_t rules_revision, revision; /* of the settings that the results hold for */
  size_t needed_bytes;              /* what it held when it was made, or after its first use */
  bool used;
} oc_cache;

/* An empty cache that lives in the pool's arena. */
oc_cache *oc_cache_new(oc_pool *pool);

/* Before an analysis: drops the results that read something that has changed. */
void oc_update_cache(oc_cache *cache, oc_script *script, const oc_settings *settings);
/* After an analysis. */
void oc_note_cache_use(oc_cache *cache);

bool oc_cache_is_full(const oc_cache *cache);

/* Whether a result that read these holds for every equal op, and so may be cached. */
static inline bool oc_holds_anywhere(const oc_reads *reads) {
  return !reads->node && !reads->function;
}

/* Each takes an entry of the analysis's own map, for its key. `cached` may be NULL. */
const void *oc_find_cached(const oc_cached_results *cached, const oc_entry *own);
void oc_add_to_cache(oc_cached_results *cached, const oc_entry *own, const void *result,
                     const oc_reads *reads);

#endif
