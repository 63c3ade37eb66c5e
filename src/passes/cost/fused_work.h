/* Runs a fusion rule, and completes the work of the kernel that it describes. */
#ifndef OC_FUSED_WORK_H
#define OC_FUSED_WORK_H

#include "passes/cost/costing.h"

/* Fills the result's `fusion` and `work`. Lists grow in `arena`. */
void oc_evaluate_fusion(oc_result *result, oc_arena *arena, const oc_costing *costing,
                        const oc_candidate *candidate, int trace);

#endif
