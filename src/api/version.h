/* One state of a model's graph. It never changes: an edit makes a new version. Copies of a model
 * share it, and reports hold it, so it lasts as long as any of them needs it. */
#ifndef OC_API_VERSION_H
#define OC_API_VERSION_H

#include "graph/edit.h"
#include "passes/cache.h"

/* The three arenas are shared, and each holds the next. */
typedef struct oc_version {
  oc_arena *arena;
  const oc_program *program;

  /* What the versions of one model have in common, until the cache is full. */
  oc_arena *parts_arena;
  oc_program *parts; /* its pool is the cache's too, so that equal tensors are one object */
  oc_cache *cache;

  oc_arena *original_arena;
  const oc_program *original; /* as it was read or built */
} oc_version;

/* Each result is held by `scratch`. */

const oc_version *oc_first_version(oc_arena *scratch, oc_arena *arena, const oc_program *program);

/* An edit that has yet to copy the version's program. */
oc_edit oc_edit_of(const oc_version *version, oc_arena *scratch);

/* A version whose program is a copy with the replacements, for the caller to change and to end. */
const oc_version *oc_next_version(oc_program **copy, oc_edit *edit, const oc_version *version,
                                  const oc_replacement *replacements);

/* The same graph with the replacements, with an empty cache, and without the parts of the nodes
 * that edits took out. */
const oc_version *oc_renewed_version(oc_arena *scratch, const oc_version *version,
                                     const oc_replacement *replacements);

size_t oc_version_bytes(const oc_version *version);

#endif
