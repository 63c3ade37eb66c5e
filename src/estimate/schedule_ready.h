/* Of the steps whose edges are satisfied, the one that has been ready longest runs next; ties go by
 * name. No memory is shared, and an output is held until each edge from it has been used. */
#ifndef OC_SCHEDULE_READY_H
#define OC_SCHEDULE_READY_H

#include "estimate/estimate.h"

void oc_schedule_when_ready(oc_estimate *estimate);

#endif
