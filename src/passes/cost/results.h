/* The cache of rules' results. A rule runs once for all ops that are equal. */
#ifndef OC_RESULTS_H
#define OC_RESULTS_H

#include "passes/cost/costing.h"

/* The result of the step's cost rule. */
const oc_result *oc_result_for_step(oc_costing *costing, uint32_t step);

/* The result of the fusion rules for these steps. */
const oc_result *oc_result_for_candidate(oc_costing *costing, const oc_candidate *candidate);

/* An empty result in `arena`, for a step or, if `candidate` is not NULL, for that. */
oc_result *oc_new_result(oc_arena *arena, const oc_costing *costing, uint32_t step,
                         const oc_candidate *candidate);

/* Puts an empty result of the costing's own in the place of a kept one, and returns it. */
oc_result *oc_detach_result(const oc_costing *costing, const oc_result *kept);

/* Runs the result's rule. `arena` is the result's own, and `trace` is as for oc_ask_cost(). */
void oc_evaluate(oc_result *result, oc_arena *arena, const oc_costing *costing, int trace);

#endif
