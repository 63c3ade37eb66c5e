/* An analysis from an earlier one, for a graph in which a few nodes have been replaced by others
 * with the same edges. If each new node gives the old one's outputs, the plan keeps its form. Only
 * those nodes are then inferred and costed, and only the fusions around them are tried again. */
#ifndef OC_PATCH_H
#define OC_PATCH_H

#include "passes/analysis.h"

/* `earlier` is for the request's program and sizes, and has only the first of its replacements.
 * NULL if the changes may reach further. The result is held by the script's scratch arena, and its
 * costing may be left for oc_cost_plan() to complete. */
oc_analysis *oc_patch_analysis(oc_analysis *earlier, const oc_analysis_request *request);

#endif
