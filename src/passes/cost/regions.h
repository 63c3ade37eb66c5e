/* Grows the regions that a fusion rule describes. No path leaves a region and comes back to it, so
 * it can run as one kernel. */
#ifndef OC_REGIONS_H
#define OC_REGIONS_H

#include "passes/cost/costing.h"

/* Whether `other` is not fused yet, and runs where `step` does and as often. */
bool oc_may_join(const oc_costing *costing, uint32_t step, uint32_t other);

bool oc_is_one_of(const oc_work *work, const oc_kinds *kinds);
bool oc_starts_region(const oc_costing *costing, const oc_region_rule *rule, uint32_t step);

typedef struct oc_grower oc_grower;

/* It lives in the costing's scratch arena. */
oc_grower *oc_new_grower(const oc_costing *costing);

/* The steps nearest to `start` join first. The result lasts until the next call. */
oc_candidate oc_grow_region(oc_grower *grower, const oc_region_rule *rule, uint32_t start);

#endif
