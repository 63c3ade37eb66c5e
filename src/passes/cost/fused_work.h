/* Runs a fusion rule, and completes the work of the kernel that it describes. */
#ifndef OC_FUSED_WORK_H
#define OC_FUSED_WORK_H

#include "passes/cost/costing.h"

/* Fills the result's `fusion` and `work` for its `candidate`. Lists grow in `arena`. */
void oc_evaluate_fusion(oc_result *result, oc_arena *arena, const oc_costing *costing, int trace);

/* The steps of a candidate's group that a fusion takes, in `arena`. */
oc_group oc_fused_steps(oc_arena *arena, oc_group candidate, const oc_fusion *fusion);

#endif
