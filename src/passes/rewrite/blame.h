/* Which line of a rewrite is the likely cause of a node's failure. */
#ifndef OC_BLAME_H
#define OC_BLAME_H

#include "graph/graph.h"

/* The file and line that changed the node, or else the nearest node before it. NULL if there is
 * none, or if `node` is NULL. */
const char *oc_nearest_change(oc_arena *scratch, const oc_program *program, const oc_node *node);

#endif
