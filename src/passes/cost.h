/* The work of every step of a plan. Equal ops share one result, and a result is kept until the
 * device or a parameter that it read changes. */
#ifndef OC_COST_H
#define OC_COST_H

#include "passes/changed_steps.h"
#include "passes/cost/costing.h"

/* Brings every result up to date. `changes` is what has changed since the last call. */
void oc_cost_plan(oc_costing *costing, const oc_reads *changes);

/* Completes a new costing from an earlier one, whose results are all in the same cache. Its plan
 * differs only in the nodes and operands of the changed steps. If the change reaches too many
 * others, the costing stays incomplete, for oc_cost_plan(). */
void oc_cost_changed_steps(oc_costing *costing, const oc_costing *earlier,
                           oc_changed_steps changed);

/* The result that the step's line has: that of its fused kernel, if it has the kernel's time. */
const oc_result *oc_final_result(const oc_costing *costing, uint32_t step);

/* Runs a step's rules again, and adds those that take part to the list at stack index `trace`. */
void oc_trace_step(const oc_costing *costing, uint32_t step, int trace);

#endif
