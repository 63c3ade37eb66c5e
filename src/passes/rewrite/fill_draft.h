/* From a plan to the draft that a rewrite edits: the model as it runs. A plain call is replaced by
 * its function's nodes, and every other body that runs becomes a copy for its owner alone. */
#ifndef OC_FILL_DRAFT_H
#define OC_FILL_DRAFT_H

#include "graph/draft.h"
#include "passes/cost/costing.h"
#include "passes/flatten.h"

/* `draft` is empty. The plan is annotated and costed, but its runs are not settled. */
void oc_fill_draft(oc_draft *draft, const oc_bindings *bindings, const oc_flattened *flattened,
                   const oc_costing *costing);

#endif
