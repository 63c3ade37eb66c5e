/* Offers chains and regions of steps to the fusion rules, and applies what those say. */
#ifndef OC_FUSE_H
#define OC_FUSE_H

#include "passes/cost/costing.h"

/* Chains come first, and then each region rule in turn. A step is fused at most once. */
void oc_fuse(oc_costing *costing);

#endif
