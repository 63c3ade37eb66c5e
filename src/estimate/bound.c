/* What bounds a step's time. */
#include <math.h>

#include "estimate/estimate.h"

oc_bound oc_bound_of(const oc_estimate *estimate, size_t step) {
  const oc_line *line = &estimate->lines[step];
  const oc_timing *t = &line->timing;
  if (line->measured) return OC_MEASURED;
  if (!t->time_ns) return OC_FREE;
  oc_bound bound = OC_COMPUTE;
  double largest = (double)t->compute_ns;
  if ((double)t->memory_ns > largest) bound = OC_MEMORY, largest = (double)t->memory_ns;
  if ((double)t->intermediate_ns > largest)
    bound = OC_INTERMEDIATE, largest = (double)t->intermediate_ns;
  double sum = (double)t->compute_ns + (double)t->memory_ns + (double)t->intermediate_ns;
  double overhead = oc_overhead(oc_device_of(estimate, step), line->work, line->traffic);
  return fmax(overhead, (double)t->time_ns - sum) > largest ? OC_LATENCY : bound;
}

const char *oc_bound_name(oc_bound bound) {
  static const char *const names[OC_BOUND_COUNT] = {"free",         "compute", "memory",
                                                    "intermediate", "latency", "measured"};
  return names[bound];
}
