/* The last step of building a program: ordering its nodes, and the checks on all of it. */
#ifndef OC_GRAPH_ORDER_H
#define OC_GRAPH_ORDER_H

#include "graph/graph.h"

/* Orders each graph. Fails on a cycle, on recursion and past the limits of nesting and expansion.
 * A main graph with no outputs keeps none: every node of it is wanted. */
void oc_program_finish(oc_program *program);

/* Orders one graph again, after its nodes or edges have changed. Fails on a cycle. */
void oc_order_graph(oc_program *program, oc_graph *graph, oc_arena *scratch);

#endif
