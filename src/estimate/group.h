/* A set of a plan's steps that might run as one kernel. */
#ifndef OC_GROUP_H
#define OC_GROUP_H

#include "estimate/plan.h"

typedef struct oc_group {
  const uint32_t *steps; /* ascending */
  uint32_t count;
} oc_group;

/* The step's place in the group, or OC_NONE. */
static inline uint32_t oc_position_in(oc_group group, uint32_t step) {
  uint32_t low = 0;
  uint32_t high = group.count;
  while (low < high) {
    uint32_t middle = low + (high - low) / 2;
    if (group.steps[middle] == step) return middle;
    if (group.steps[middle] < step)
      low = middle + 1;
    else
      high = middle;
  }
  return OC_NONE;
}

bool oc_same_steps(oc_group a, oc_group b);

/* Whether a step of the group makes the value. */
bool oc_made_inside(const oc_plan *plan, oc_group group, uint32_t value);

/* Whether the step's outputs are all known without running it, as those of a Shape op are. Such a
 * step needs no data from its inputs. */
bool oc_is_folded(const oc_plan *plan, uint32_t step);

/* Whether the value is fetched, or a step outside the group needs its data. */
bool oc_used_outside(oc_plan *plan, oc_group group, uint32_t value);

/* How many of the values that the group makes are used outside it. */
uint32_t oc_count_results(oc_plan *plan, oc_group group);

#endif
