/* The costs that one file of measurements gives. Where a node has several, their median counts. */
#ifndef OC_MEASUREMENTS_SAMPLES_H
#define OC_MEASUREMENTS_SAMPLES_H

#include "estimate/measured.h"
#include "read/common/file.h"

typedef struct oc_samples {
  OC_LIST(int64_t) values;
  size_t superseded; /* how many of the first count only if there are no others */
} oc_samples;

/* What the reader of a file of measurements is given, and fills. */
typedef struct oc_sampling {
  oc_arena *arena;
  oc_arena *kept;            /* outlasts the reading */
  oc_file file;              /* text is in UTF-8, and a protobuf in wire format */
  oc_costs samples;          /* each entry points to oc_samples */
  oc_profiled_graph profile; /* in `kept` */
} oc_sampling;

/* Each returns all the samples of that node so far. */
oc_samples *oc_sample_by_name(oc_sampling *sampling, const char *name, int64_t cost);
oc_samples *oc_sample_by_key(oc_sampling *sampling, int64_t key, int64_t cost);
oc_samples *oc_sample_by_position(oc_sampling *sampling, int64_t position, int64_t cost);

/* There must be a sample. It sorts those that count. */
int64_t oc_median(oc_samples *samples);

/* The medians and the profile, in the arena `kept`. */
oc_measured_source oc_sampled_source(const oc_sampling *sampling);

/* It is not negative, and fits in 63 bits. */
static inline bool oc_is_time(double nanoseconds) {
  return nanoseconds >= 0 && nanoseconds < 0x1p63;
}

#endif
