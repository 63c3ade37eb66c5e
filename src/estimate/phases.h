/* The totals of a training step, which follow from its nodes' phases. */
#ifndef OC_PHASES_H
#define OC_PHASES_H

#include "estimate/estimate.h"

/* Splits the time and the memory by phase, and finds the model FLOPs utilisation. The other totals
 * must be there already. */
void oc_add_phase_totals(oc_estimate *estimate);

#endif
