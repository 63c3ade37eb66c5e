/* What the parts of the MLIR reader share. op.c turns the text into a tree of ops, and
 * graph.c the tree into graphs. Attributes are read in the second step, since they may name a
 * function that the text has yet to define. */
#ifndef OC_MLIR_PARSER_H
#define OC_MLIR_PARSER_H

#include "graph/graph.h"

typedef struct oc_mlir {
  oc_program *program;
  oc_arena *scratch;
  const char *start, *at, *end;
  size_t line;                    /* of `at`, while the tree is read */
  int depth;                      /* of regions, attributes and types within each other */
  oc_map aliases;                 /* by "#name" and "!name" */
  struct oc_mlir_alias *defining; /* or NULL */
  oc_map functions;               /* of the current module, by name */
  const char *signature;          /* NULL, or the function that is asked for as the model */
} oc_mlir;

#endif
