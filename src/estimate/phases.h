/* The totals of a training step, which follow from its nodes' phases. */
#ifndef OC_PHASES_H
#define OC_PHASES_H

#include "estimate/estimate.h"

/* Splits the time and the memory by phase. The other totals must be there already. */
void oc_add_phase_totals(oc_estimate *estimate);

/* Whether the step repeats one of the forward pass, to save memory. */
bool oc_is_recomputed(const oc_plan *plan, uint32_t step);

#endif
