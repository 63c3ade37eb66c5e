/* Which values share memory, and how much each owner holds. */
#ifndef OC_BUFFERS_H
#define OC_BUFFERS_H

#include "estimate/estimate.h"

void oc_assign_buffers(oc_estimate *estimate);

#endif
