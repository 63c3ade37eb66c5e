/* Steps run in the plan's order, each at the tick of its index. Memory is held from the step that
 * makes it to the last one that reads it or a view of it. */
#ifndef OC_SCHEDULE_ORDER_H
#define OC_SCHEDULE_ORDER_H

#include "estimate/estimate.h"

void oc_schedule_in_order(oc_estimate *estimate);

#endif
