#include "passes/cache.h"

/* A cache is full at twice what one analysis needs, and this much more. */
enum { SPARE_BYTES = 8 << 20 };

static oc_cached_results no_results(const oc_cache *cache) {
  return (oc_cached_results){.by_op = {.arena = cache->pool->arena}};
}

oc_cache *oc_cache_new(oc_pool *pool) {
  oc_cache *cache = OC_NEW(pool->arena, oc_cache, 1);
  cache->pool = pool;
  cache->shapes = no_results(cache);
  cache->works = no_results(cache);
  cache->needed_bytes = pool->arena->held;
  return cache;
}

void oc_update_cache(oc_cache *cache, oc_script *script, const oc_settings *settings) {
  bool has_other_rules = cache->rules_revision != settings->rules_revision;
  oc_reads changes = {0};
  if (!has_other_rules && cache->revision != settings->revision)
    changes = oc_changes_since(script, cache->revision);
  if (has_other_rules || oc_reads_meet(&cache->shapes.reads, &changes))
    cache->shapes = no_results(cache);
  if (has_other_rules || oc_reads_meet(&cache->works.reads, &changes))
    cache->works = no_results(cache);
  cache->rules_revision = settings->rules_revision;
  cache->revision = settings->revision;
}

void oc_note_cache_use(oc_cache *cache) {
  if (!cache->used) cache->needed_bytes = cache->pool->arena->held;
  cache->used = true;
}

bool oc_cache_is_full(const oc_cache *cache) {
  return cache->pool->arena->held > 2 * cache->needed_bytes + SPARE_BYTES;
}

const void *oc_find_cached(const oc_cached_results *cached, const oc_entry *own) {
  const oc_entry *entry = cached ? oc_map_find(&cached->by_op, own->key, own->size) : NULL;
  return entry ? entry->constant : NULL;
}

void oc_add_to_cache(oc_cached_results *cached, const oc_entry *own, const void *result,
                     const oc_reads *reads) {
  if (!cached) return;
  oc_add_reads(&cached->reads, reads);
  oc_map_put(&cached->by_op, own->key, own->size, NULL)->constant = result;
}
