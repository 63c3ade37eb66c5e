/* Which nodes the wanted results depend on. */
#ifndef OC_DEMAND_H
#define OC_DEMAND_H

#include "graph/graph.h"

/* By node: 0 if neither `wanted` nor a kept node needs it, else 1 + the number of its outputs that
 * are referred to. With nothing wanted, every node is needed. */
uint32_t *oc_demand(oc_arena *arena, const oc_graph *graph, const oc_terminal *wanted,
                    size_t count);

/* For a graph with nothing wanted. A placeholder that nothing reads is neither fed nor an output:
 * freezing a TensorFlow loop leaves one behind for each of its arguments. A graph of nothing else
 * keeps them. */
void oc_drop_unread_feeds(uint32_t *demand, oc_arena *arena, const oc_graph *graph);

#endif
