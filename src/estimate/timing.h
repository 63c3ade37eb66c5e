/* Work into time. */
#ifndef OC_TIMING_H
#define OC_TIMING_H

#include "estimate/work.h"

/* Rates are per nanosecond. */
typedef struct oc_device {
  double gigaops, gb_per_sec;
  double intermediate_read_gb_per_sec, intermediate_write_gb_per_sec; /* may be infinite */
  double peaks[OC_UNIT_BY_KIND][OC_DTYPE_COUNT];                      /* 0 where there is none */
  double intermediate_bytes, resident_bytes;
  double launch_ns, record_launch_ns, miss_ns;
  double overlap_exponent; /* infinite for the maximum */
  bool overlap;
} oc_device;

/* Where one step finds its operands. */
typedef struct oc_traffic {
  double main_bytes; /* the part of its traffic that reaches main memory */
  double missed;     /* the share of its reads that do */
  bool alone;        /* it is an op record, with no kernel before or after it */
} oc_traffic;

typedef struct oc_timing {
  int64_t time_ns, compute_ns, memory_ns, intermediate_ns;
} oc_timing;

double oc_peak(const oc_device *device, oc_unit unit, oc_dtype dtype);

/* What each of a step's kernels adds to its time. */
double oc_launch_time(const oc_device *device, oc_traffic traffic);
/* All the time that is added whatever the terms are. */
double oc_overhead(const oc_device *device, const oc_work *work, oc_traffic traffic);

oc_timing oc_time(oc_guard *guard, const oc_device *device, const oc_work *work, oc_traffic traffic,
                  bool overlap);

/* sum += timing * runs */
void oc_timing_add(oc_guard *guard, oc_timing *sum, oc_timing timing, int64_t runs);

#endif
