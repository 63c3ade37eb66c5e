/* Follows which tensors are in the cache. Data stays there until enough other bytes have passed
 * through it. */
#ifndef OC_RESIDENCY_H
#define OC_RESIDENCY_H

#include "estimate/estimate.h"

/* Lowers each line's traffic to main memory by its cache hits. */
void oc_follow_residency(oc_estimate *estimate);

#endif
