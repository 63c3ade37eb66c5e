/* Offers chains and regions of steps to the fusion rules, and applies what those say. */
#ifndef OC_FUSE_H
#define OC_FUSE_H

#include "passes/cost/costing.h"

/* In the place of a region rule's number. */
enum { OC_CHAIN_RULES = 0 };

/* Chains come first, and then each region rule in turn. Each is tried from every step, first to
 * last. A step is fused at most once. */
void oc_fuse(oc_costing *costing);

/* What the fusion rule was asked about. Valid until the costing gets another group. */
oc_candidate oc_candidate_of(const oc_costing *costing, const oc_fused_group *group);

/* ---- The same, one try at a time ---- */

typedef struct oc_fuser {
  oc_costing *costing;
  struct oc_grower *grower;
  OC_LIST(uint32_t) members;
} oc_fuser;

oc_fuser oc_start_fusing(oc_costing *costing);

/* Adds one group, or none. */
void oc_fuse_from(oc_fuser *fuser, uint32_t rule, uint32_t start);

/* `members` has the group's steps, and then those of its candidate. */
void oc_add_group(oc_costing *costing, oc_fused_group group, const uint32_t *members);

#endif
