/* Finds a profile's nodes among a plan's steps, and gives those their times. */
#ifndef OC_MATCH_PROFILE_H
#define OC_MATCH_PROFILE_H

#include "estimate/estimate.h"
#include "estimate/profile.h"

/* Adds to the estimate's `unmatched` and `mismatched`. Where a loop's trips were a guess, its
 * lines get the profile's. */
void oc_apply_profile(oc_estimate *estimate, const oc_profiled_graph *profile);

#endif
