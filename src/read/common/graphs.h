/* What every reader does to build a graph, with the limits checked before any work is done. */
#ifndef OC_READ_GRAPHS_H
#define OC_READ_GRAPHS_H

#include "graph/graph.h"

/* `depth` counts the graphs around it. */
oc_graph *oc_start_graph(oc_program *program, const char *name, int depth);

/* Makes room for this many more nodes. */
void oc_expect_nodes(oc_program *program, oc_graph *graph, size_t count);

/* A copy of a node's or a tensor's name that lasts as long as the program. */
const char *oc_keep_name(oc_program *program, const char *name);

/* Lets a user give a node's first output a shape or a value, under a name that has been kept. */
oc_terminal *oc_add_feed(oc_program *program, const char *name, uint32_t node);

#endif
