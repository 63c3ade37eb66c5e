/* What a rule set chooses about the estimate as a whole. */
#ifndef OC_POLICY_H
#define OC_POLICY_H

#include "graph/tensor.h"

typedef enum oc_schedule { OC_SCHEDULE_ORDER, OC_SCHEDULE_READY } oc_schedule;

typedef struct oc_policy {
  oc_sizing sizing;
  oc_schedule schedule;
  int64_t control_bytes;
  bool residency, repeated, enter, each_function, negative_work, unitless;
} oc_policy;

/* Whether the rules model a tool that takes a graph as it stands, and not a run of it by a caller.
 * Then no node is moved or left out to save memory, and nobody holds on to the inputs. */
static inline bool oc_runs_as_written(const oc_policy *policy) {
  return policy->each_function || policy->schedule == OC_SCHEDULE_READY;
}

#endif
