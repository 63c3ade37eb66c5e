/* A graph from a host's nodes, which are joined by the names of their tensors. Every text and array
 * given here lives in the program's arena. */
#ifndef OC_NAMED_NODES_H
#define OC_NAMED_NODES_H

#include "graph/linker.h"

typedef struct oc_named_op {
  const char *name; /* "" for one made from the type */
  const char *type; /* may be "domain:Type" */
  const char *domain;
  opcost_dialect dialect;
  int opset; /* 0 for the default */
  const char *const *outputs;
  const oc_declared *declared;
  size_t output_count;
} oc_named_op;

const oc_op_type *oc_build_type(oc_program *program, const oc_named_op *op);

void oc_build_source(oc_linker *linker, oc_role role, const char *name, oc_declared declared);
/* Returns the node, which has no inputs or attributes yet. */
uint32_t oc_build_op(oc_linker *linker, const oc_named_op *op);
void oc_build_output(oc_linker *linker, const char *name, oc_declared declared);

#endif
