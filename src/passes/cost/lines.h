/* From the results of the cost pass to the lines of an estimate. */
#ifndef OC_COST_LINES_H
#define OC_COST_LINES_H

#include "estimate/estimate.h"
#include "passes/cost/costing.h"

/* Gives a new estimate a line for each step, with its work and its fusion. A work that may change
 * later is copied. */
void oc_start_lines(oc_estimate *estimate, const oc_costing *costing);

#endif
