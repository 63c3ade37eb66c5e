/* What the parts of the MLIR reader share. It works in two steps:
 *
 *   text -> a tree of ops   op.c, and short_form.c with the tables in dialects/
 *   tree -> graphs          module.c, graph.c and node.c
 *
 * Attributes and locations are read in the second step, since they may name a function, a mesh or
 * an alias that the text has yet to define. */
#ifndef OC_MLIR_PARSER_H
#define OC_MLIR_PARSER_H

#include "graph/graph.h"

/* A copy of it reads ahead, or elsewhere, and leaves the original where it is. */
typedef struct oc_mlir {
  oc_program *program;
  oc_arena *scratch;
  const struct oc_mlir_dialect *const *dialects; /* ends in NULL */
  const char *start, *at, *end;
  size_t line;                    /* of `at`, while the tree is read */
  int depth;                      /* of regions, attributes and types within each other */
  oc_map *aliases;                /* by "#name" and "!name" */
  struct oc_mlir_alias *defining; /* or NULL */
  oc_map *location_names;         /* by "#name": what an alias of a location calls its op */
  oc_map *scopes;                 /* by the address of such a name */
  oc_map *symbols;                /* of the current module: the attribute that each stands for */
} oc_mlir;

static inline oc_pool *oc_mlir_pool(const oc_mlir *in) { return &in->program->pool; }

static inline oc_mlir oc_mlir_at(const oc_mlir *in, const char *at) {
  oc_mlir there = *in;
  there.at = at;
  return there;
}

/* Reads one value of some syntax. */
typedef const oc_attr *oc_mlir_attr_reader(oc_mlir *in);

#endif
