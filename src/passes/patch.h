/* An analysis from an earlier one, for a graph in which a few nodes have been replaced by others
 * with the same edges, so that the plan keeps its form. Those nodes are inferred and costed, and so
 * are later ones until the change dies out. Only the fusions around them are tried again. */
#ifndef OC_PATCH_H
#define OC_PATCH_H

#include "passes/analysis.h"

/* `earlier` is for the request's program and sizes, and has only the first of its replacements.
 * NULL if the changes may reach further. The result is held by the script's scratch arena, and its
 * costing may be left for oc_cost_plan() to complete. */
oc_analysis *oc_patch_analysis(oc_analysis *earlier, const oc_analysis_request *request);

#endif
