/* The work of every step of a plan. Equal ops share one result, and a result is kept until the
 * device or a parameter that it read changes. */
#ifndef OC_COST_H
#define OC_COST_H

#include "estimate/estimate.h"
#include "passes/cost/costing.h"

/* Brings every result up to date. `changes` is what has changed since the last call. */
void oc_cost_plan(oc_costing *costing, const oc_reads *changes);

/* Gives each line of a new estimate its work, copied so that it outlasts later changes. */
void oc_copy_works(oc_estimate *estimate, const oc_costing *costing);

/* Runs a step's rules again, and adds those that take part to the list at stack index `trace`. */
void oc_trace_step(const oc_costing *costing, uint32_t step, int trace);

#endif
