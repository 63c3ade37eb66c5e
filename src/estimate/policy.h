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

#endif
