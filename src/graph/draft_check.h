/* Which nodes of a draft run, and whether they form a valid graph. */
#ifndef OC_DRAFT_CHECK_H
#define OC_DRAFT_CHECK_H

#include "graph/draft.h"

/* By node, whether it runs. A node runs if it never had a reader, or if one that runs needs it.
 * Fails on a cycle and on a read from a removed node, naming the line that made the change. */
const bool *oc_draft_find_live(const oc_draft *draft);

/* Whether the node runs whatever needs it. */
bool oc_draft_is_root(const oc_draft_node *node);

/* The node that a control input now means, or OC_NONE if there is none in the same body. */
uint32_t oc_draft_control(const oc_draft *draft, const oc_draft_node *node, uint32_t control);

#endif
