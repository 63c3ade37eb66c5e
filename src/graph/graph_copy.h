/* Copies of graphs, from one program into another that it outlives. The copies share its names,
 * tensors and plain attributes. */
#ifndef OC_GRAPH_COPY_H
#define OC_GRAPH_COPY_H

#include "graph/graph.h"

/* A graph to put in the place of another. */
typedef struct oc_substitute {
  const oc_graph *original, *replacement;
} oc_substitute;

typedef struct oc_copier {
  oc_program *into;
  oc_arena *scratch;
  oc_map copies; /* by the original graph */
} oc_copier;

oc_copier oc_copier_new(oc_program *into, oc_arena *scratch);

/* The same type, in the program. */
const oc_op_type *oc_adopt_type(oc_program *program, const oc_op_type *type);

/* Points a node's attributes and callee at graphs of the copier's program: at their substitutes, or
 * else at copies. */
void oc_adopt_graphs(oc_copier *copier, oc_node *node, const oc_substitute *substitutes,
                     size_t count);

#endif
