/* The cache of rules' results. A rule runs once for all ops that are equal. */
#ifndef OC_RESULTS_H
#define OC_RESULTS_H

#include "passes/cost/costing.h"

/* The index of the result of the step's cost rule. */
uint32_t oc_result_for_step(oc_costing *costing, uint32_t step);

/* The index of the result of the fusion rules for these steps. */
uint32_t oc_result_for_candidate(oc_costing *costing, const oc_candidate *candidate);

/* An empty result in `arena`, with room for the answer to the question. */
oc_result *oc_new_result(oc_arena *arena, const oc_costing *costing, oc_question question);

/* Runs the rule. `arena` is the result's own, and `trace` is as for oc_ask_cost(). */
void oc_evaluate(oc_result *result, oc_arena *arena, const oc_costing *costing,
                 oc_question question, int trace);

#endif
