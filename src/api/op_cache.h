/* The estimates of single ops that an engine keeps between calls. */
#ifndef OC_API_OP_CACHE_H
#define OC_API_OP_CACHE_H

#include "api/host_values.h"
#include "api/op_key.h"
#include "base/ring.h"
#include "script/context.h"
#include "script/settings.h"

typedef struct oc_op_cache {
  oc_program program; /* it has no graphs. Its arena holds all that is here */
  OC_LIST(oc_op_rules) op_rules;
  int64_t rules_revision; /* that those are for */
  oc_ring nodes;          /* by an op's key; made with the first */
  oc_recent_dtypes dtypes;
} oc_op_cache;

/* An empty one that is freed with `owner`. */
oc_op_cache *oc_op_cache_new(oc_arena *owner);

/* Empties it if what its nodes point to has grown past a bound. Until then, all that stays valid.
 */
void oc_trim_op_cache(oc_op_cache *cache);

/* The rules of the types in its program. */
oc_op_rules *oc_cached_op_rules(oc_op_cache *cache, const oc_settings *settings);

/* NULL if there is no such node. */
const opcost_node *oc_find_op(const oc_op_cache *cache, oc_op_key *key, const char *name);
/* Copies a node that points into the cache's arena. With `read_name`, it is for that name only. */
void oc_keep_op(oc_op_cache *cache, oc_op_key *key, const char *name, bool read_name,
                const opcost_node *node);

#endif
