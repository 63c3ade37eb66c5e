/* Steps run in the plan's order, each at the tick of its index. */
#ifndef OC_SCHEDULE_ORDER_H
#define OC_SCHEDULE_ORDER_H

#include "estimate/estimate.h"

/* Each line's `live_bytes`, and their peak. */
void oc_find_live_bytes(oc_estimate *estimate);

/* Each line's `start_ns`. */
void oc_find_start_times(oc_estimate *estimate);

#endif
