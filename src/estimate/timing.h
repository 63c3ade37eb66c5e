/* Work into time. */
#ifndef OC_TIMING_H
#define OC_TIMING_H

#include "base/checked.h"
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
  bool residency; /* data that is in its cache skips main memory */
} oc_device;

/* What a step's place in the graph means for its main kernel. */
typedef struct oc_traffic {
  double main_bytes;       /* the part of its traffic that reaches main memory */
  double missed;           /* the share of its reads that do */
  double fused_compute_ns; /* for the operations of the ops that are fused into it */
  bool alone;              /* it is an op record, with no kernel before or after it */
} oc_traffic;

typedef struct oc_timing {
  int64_t time_ns, compute_ns, memory_ns, intermediate_ns;
} oc_timing;

double oc_peak(const oc_device *device, oc_unit unit, oc_dtype dtype);

/* The share of some data that is still in the cache after so many bytes have passed through it. */
static inline double oc_cached_share(const oc_device *device, double traffic) {
  if (!device->residency || traffic > device->intermediate_bytes) return 0;
  if (traffic <= device->resident_bytes) return 1;
  return (device->intermediate_bytes - traffic) /
         (device->intermediate_bytes - device->resident_bytes);
}

/* The traffic of work that finds nothing in the cache. */
static inline oc_traffic oc_cold_traffic(const oc_work *work, bool alone) {
  double bytes = (double)oc_main_read(work) + (double)oc_main_written(work);
  return (oc_traffic){.main_bytes = bytes, .missed = 1, .alone = alone};
}

/* What each launch adds to a step's time. */
double oc_launch_time(const oc_device *device, oc_traffic traffic);

/* The time of the work's operations alone. */
double oc_compute_time(const oc_device *device, const oc_work *work);

/* One run of a kernel that is not its op's main one, less its launch. Its operands have just been
 * used, so they are in the cache as far as they fit. */
oc_timing oc_time_other(oc_guard *guard, const oc_device *device, const oc_kernel *kernel,
                        bool overlap);
/* All the runs of such a kernel, with their launches. */
oc_timing oc_time_launches(oc_guard *guard, const oc_device *device, const oc_kernel *kernel,
                           oc_traffic traffic, bool overlap);

/* All the work's kernels, one after another. */
oc_timing oc_time(oc_guard *guard, const oc_device *device, const oc_work *work, oc_traffic traffic,
                  bool overlap);

/* sum += timing * runs */
static inline void oc_timing_add(oc_guard *guard, oc_timing *sum, oc_timing timing, int64_t runs) {
  oc_accumulate(guard, &sum->time_ns, timing.time_ns, runs, "the total time");
  oc_accumulate(guard, &sum->compute_ns, timing.compute_ns, runs, "the total time");
  oc_accumulate(guard, &sum->memory_ns, timing.memory_ns, runs, "the total time");
  oc_accumulate(guard, &sum->intermediate_ns, timing.intermediate_ns, runs, "the total time");
}

#endif
