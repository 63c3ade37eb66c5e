/* Moving a node's names, types and attributes to another program, so that the old one can go. */
#ifndef OC_MOVE_NODE_H
#define OC_MOVE_NODE_H

#include "graph/graph.h"

/* Points the node at copies in `into`. Its edges stay, and so does what its `extra` points to. */
void oc_move_node(oc_program *into, oc_arena *scratch, oc_node *node);

#endif
