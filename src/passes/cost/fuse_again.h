/* The fusion pass for a plan that differs in a few steps from one that has been through it. */
#ifndef OC_FUSE_AGAIN_H
#define OC_FUSE_AGAIN_H

#include "passes/cost/costing.h"

/* Gives the groups that oc_fuse() would. The costing has inherited the results of `earlier`, whose
 * plan has the same links and folded steps, and has no groups yet. */
void oc_fuse_again(oc_costing *costing, const oc_costing *earlier, oc_group changed);

#endif
