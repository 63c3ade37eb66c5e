/* From a draft to a program. */
#ifndef OC_DRAFT_PROGRAM_H
#define OC_DRAFT_PROGRAM_H

#include "graph/draft.h"

/* Fills the draft's program with the nodes that run, and finishes it. Fails as
 * oc_draft_find_live() does. */
void oc_draft_finish(const oc_draft *draft);

#endif
