/* The tensors that a model stores. */
#ifndef OC_WEIGHTS_H
#define OC_WEIGHTS_H

#include "passes/placement.h"

/* Fills the plan's `weights`: each once, however often its graph runs and whether or not it does.
 * With fetches, only those of the graphs and nodes that they need. `placements` has each graph's
 * first copy in the plan, with no instance if there is none. */
void oc_list_weights(oc_plan *plan, const oc_inference *inference, const oc_placement *placements);

#endif
