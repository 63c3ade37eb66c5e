/* Finding a tensor or a node by the name that a user gives. */
#ifndef OC_LOOKUP_H
#define OC_LOOKUP_H

#include "graph/graph.h"

/* A named tensor, else an op, else an op's output as in "name:1". The edge's node is
 * OC_NONE if there is none, and its port is OC_NONE if the name is the node's own. */
oc_edge oc_find_edge(const oc_graph *graph, const char *name);

typedef struct oc_found_tensor {
  const oc_graph *graph;
  oc_edge edge;
} oc_found_tensor;

/* A tensor of any graph. A node's name stands for its first output. Within a call or a loop, the
 * name starts with the path that reports give its node, as in "loop/body/rows"; the path may be
 * left out if only one graph has the name. The graph is NULL if there is none. */
oc_found_tensor oc_find_tensor(const oc_program *program, const char *name);

/* The input or output of that name, which may lack or add TensorFlow's ":0"; or NULL. */
const oc_terminal *oc_find_terminal(const oc_terminal *terminals, size_t count, const char *name);

#endif
