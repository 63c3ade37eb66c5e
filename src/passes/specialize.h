/* A traced program (see graph/trace.h) for one choice of sizes: a copy with numbers in the place of
 * its formulas. The later passes then need no shape rule for its ops. */
#ifndef OC_SPECIALIZE_H
#define OC_SPECIALIZE_H

#include "passes/bindings.h"

typedef struct oc_specialized {
  const oc_bindings *bindings; /* of the copy */
  oc_notes notes;
  OC_LIST(opcost_unbound_dim) unbound; /* the sizes that depend on data */
} oc_specialized;

/* It lasts as long as the arena. A program with no trace comes back as it is. */
oc_specialized oc_specialize(oc_arena *arena, const oc_bindings *bindings);

#endif
