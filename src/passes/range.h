/* How far an estimate's time can be trusted: its uncalibrated part, and its range. */
#ifndef OC_RANGE_H
#define OC_RANGE_H

#include "estimate/estimate.h"
#include "passes/cost/costing.h"
#include "script/evidence.h"

/* Of the steps that share one work. */
typedef struct oc_work_error {
  double error;                      /* as in evidence.h */
  const opcost_uncalibrated *reason; /* or NULL */
} oc_work_error;

typedef struct oc_range {
  oc_work_error *by_work;
  OC_LIST(const opcost_uncalibrated *) reasons; /* the largest first */
} oc_range;

/* Also sets the totals' `uncalibrated_ns`, `time_low_ns` and `time_high_ns`. `device_reads` is what
 * the device's figures, and so all times, were worked out from. */
oc_range oc_find_range(oc_estimate *estimate, const oc_costing *costing,
                       const oc_evidence *evidence, const oc_reads *device_reads);

/* A time multiplied by e to the power of `error`, to the nearest nanosecond that can be counted. */
int64_t oc_scale_time(int64_t time_ns, double error);

#endif
