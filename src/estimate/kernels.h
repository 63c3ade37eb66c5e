/* A step's time kernel by kernel, and its bottleneck. */
#ifndef OC_KERNELS_H
#define OC_KERNELS_H

#include "estimate/estimate.h"

/* The largest part of a time. Latency is what the three terms leave: launches and floors. */
typedef enum oc_bound {
  OC_FREE,
  OC_COMPUTE,
  OC_MEMORY,
  OC_INTERMEDIATE,
  OC_LATENCY,
  OC_LINK,
  OC_MEASURED,
  OC_BOUND_COUNT
} oc_bound;

const char *oc_bound_name(oc_bound bound);

/* The bound of the kernels that take most of the step's time. */
oc_bound oc_bound_of(const oc_estimate *estimate, size_t step);

/* One of a step's kernels. The figures are for all `count` launches together. */
typedef struct oc_timed_kernel {
  const char *name; /* NULL for a main kernel that its rule did not name */
  int64_t count, read, written;
  oc_timing timing;
  oc_bound bound;
  bool main;
} oc_timed_kernel;

/* In the order in which they run, in `arena`. Their times add up to the step's. A step that is free
 * or fused into another has none, and one whose time is given or measured has only its main one. */
const oc_timed_kernel *oc_list_kernels(size_t *count, oc_arena *arena, const oc_estimate *estimate,
                                       size_t step);

#endif
