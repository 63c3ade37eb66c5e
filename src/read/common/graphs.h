/* Starting a graph, with the limits checked before any work is done on it. */
#ifndef OC_READ_GRAPHS_H
#define OC_READ_GRAPHS_H

#include "graph/graph.h"

/* `depth` counts the graphs around it. */
oc_graph *oc_start_graph(oc_program *program, const char *name, int depth);

/* Makes room for this many more nodes. */
void oc_expect_nodes(oc_program *program, oc_graph *graph, size_t count);

#endif
