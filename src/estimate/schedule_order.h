/* Steps run in the plan's order, each at the tick of its index. */
#ifndef OC_SCHEDULE_ORDER_H
#define OC_SCHEDULE_ORDER_H

#include "estimate/estimate.h"

void oc_schedule_in_order(oc_estimate *estimate);

#endif
