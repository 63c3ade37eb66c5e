#include "api/op_cache.h"

#include <string.h>

enum {
  RING_BYTES = 4 << 20,                /* some 10,000 ops */
  MOST_BYTES = RING_BYTES + (4 << 20), /* with their texts and inferred tensors */
};

/* A node with no op says that the key goes on with the op's name. */
static const opcost_node by_name = {0};

static void start_empty(oc_op_cache *cache, oc_guard *guard) {
  *cache = (oc_op_cache){0};
  oc_program_init(&cache->program, guard, "op");
}

static void free_contents(void *cache) { oc_arena_free(&((oc_op_cache *)cache)->program.arena); }

oc_op_cache *oc_op_cache_new(oc_arena *owner) {
  oc_op_cache *cache = OC_NEW(owner, oc_op_cache, 1);
  *oc_defer(owner, free_contents) = cache;
  start_empty(cache, owner->guard);
  return cache;
}

void oc_trim_op_cache(oc_op_cache *cache) {
  if (cache->program.arena.held <= MOST_BYTES) return;
  free_contents(cache);
  start_empty(cache, cache->program.arena.guard);
}

oc_op_rules *oc_cached_op_rules(oc_op_cache *cache, const oc_settings *settings) {
  OC_RESERVE(&cache->program.arena, cache->op_rules, cache->program.op_types.entries.count);
  if (cache->rules_revision != settings->rules_revision)
    memset(cache->op_rules.items, 0, cache->op_rules.capacity * sizeof(oc_op_rules));
  cache->rules_revision = settings->rules_revision;
  return cache->op_rules.items;
}

static const opcost_node *find(const oc_op_cache *cache, const oc_ring_key *key) {
  if (!key->bytes || !cache->nodes.size) return NULL;
  return oc_ring_find(&cache->nodes, key);
}

const opcost_node *oc_find_op(const oc_op_cache *cache, oc_op_key *key, const char *name) {
  const opcost_node *node = find(cache, &key->nameless);
  if (!node || node->op) return node;
  oc_ring_key named = oc_key_with_name(key, name);
  return find(cache, &named);
}

void oc_keep_op(oc_op_cache *cache, oc_op_key *key, const char *name, bool read_name,
                const opcost_node *node) {
  if (!key->nameless.bytes) return;
  if (!cache->nodes.size) cache->nodes = oc_ring_new(&cache->program.arena, RING_BYTES);
  oc_ring_add(&cache->nodes, &key->nameless, read_name ? &by_name : node, sizeof *node);
  if (!read_name) return;
  oc_ring_key named = oc_key_with_name(key, name);
  if (named.bytes) oc_ring_add(&cache->nodes, &named, node, sizeof *node);
}
