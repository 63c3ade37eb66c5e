#include "estimate/kernels.h"

#include <math.h>

const char *oc_bound_name(oc_bound bound) {
  static const char *const names[OC_BOUND_COUNT] = {"free",    "compute", "memory",  "intermediate",
                                                    "latency", "link",    "measured"};
  return names[bound];
}

/* The first of the largest, by bound. */
static oc_bound largest_part(const double parts[OC_BOUND_COUNT]) {
  oc_bound largest = OC_COMPUTE;
  for (oc_bound bound = OC_MEMORY; bound <= OC_LINK; bound++)
    if (parts[bound] > parts[largest]) largest = bound;
  return largest;
}

static oc_bound bound_of_timing(oc_timing timing, double overhead_ns) {
  if (!timing.time_ns) return OC_FREE;
  double parts[OC_BOUND_COUNT] = {[OC_COMPUTE] = (double)timing.compute_ns,
                                  [OC_MEMORY] = (double)timing.memory_ns,
                                  [OC_INTERMEDIATE] = (double)timing.intermediate_ns};
  double terms = parts[OC_COMPUTE] + parts[OC_MEMORY] + parts[OC_INTERMEDIATE];
  parts[OC_LATENCY] = fmax(overhead_ns, (double)timing.time_ns - terms);
  return largest_part(parts);
}

/* A time that is given or measured cannot be shared out among kernels. */
static size_t other_kernel_count(const oc_line *line) {
  bool whole = line->measured || line->work->gives.time_ns || line->fused_into != OC_NONE;
  return whole ? 0 : line->work->others.count;
}

static oc_timed_kernel other_kernel(const oc_estimate *estimate, size_t step, size_t index) {
  const oc_line *line = &estimate->lines[step];
  const oc_kernel *kernel = &line->work->others.items[index];
  const oc_device *device = oc_device_of(estimate, step);
  oc_timing timing = oc_time_launches(estimate->plan->arena->guard, device, kernel, line->traffic,
                                      oc_overlaps(estimate, step));
  double overhead_ns = oc_launch_time(device, line->traffic) + kernel->overhead_ns;
  return (oc_timed_kernel){.name = kernel->name,
                           .count = kernel->count,
                           .read = kernel->count * kernel->read,
                           .written = kernel->count * kernel->written,
                           .timing = timing,
                           .bound = bound_of_timing(timing, (double)kernel->count * overhead_ns)};
}

/* The whole step, from which each other kernel is then taken away. */
static oc_timed_kernel whole_step(const oc_line *line) {
  const oc_work *work = line->work;
  return (oc_timed_kernel){work->kernel,  work->launches, work->read,
                           work->written, line->timing,   .main = true};
}

static void take_away(oc_guard *guard, oc_timed_kernel *main, const oc_timed_kernel *other) {
  main->read -= other->read;
  main->written -= other->written;
  oc_timing_add(guard, &main->timing, other->timing, -1);
}

static oc_bound bound_of_main(const oc_estimate *estimate, size_t step, oc_timing timing) {
  const oc_line *line = &estimate->lines[step];
  if (line->measured) return OC_MEASURED;
  double link_ns = ceil(line->work->link_ns);
  if (link_ns > 0 && link_ns >= (double)timing.time_ns) return OC_LINK;
  double launch_ns = oc_launch_time(oc_device_of(estimate, step), line->traffic);
  double overhead_ns = (double)line->work->launches * launch_ns + line->work->overhead_ns;
  return bound_of_timing(timing, overhead_ns);
}

oc_bound oc_bound_of(const oc_estimate *estimate, size_t step) {
  const oc_line *line = &estimate->lines[step];
  size_t others = other_kernel_count(line);
  if (!others || !line->timing.time_ns) return bound_of_main(estimate, step, line->timing);
  double times[OC_BOUND_COUNT] = {0};
  oc_timed_kernel main = whole_step(line);
  for (size_t i = 0; i < others; i++) {
    oc_timed_kernel other = other_kernel(estimate, step, i);
    times[other.bound] += (double)other.timing.time_ns;
    take_away(estimate->plan->arena->guard, &main, &other);
  }
  times[bound_of_main(estimate, step, main.timing)] += (double)main.timing.time_ns;
  return largest_part(times);
}

const oc_timed_kernel *oc_list_kernels(size_t *count, oc_arena *arena, const oc_estimate *estimate,
                                       size_t step) {
  const oc_line *line = &estimate->lines[step];
  size_t others = other_kernel_count(line);
  oc_timed_kernel *kernels = OC_NEW(arena, oc_timed_kernel, others + 1);
  *count = line->timing.time_ns ? others + 1 : 0;
  if (!*count) return kernels;

  size_t before = 0;
  for (size_t i = 0; i < others; i++) before += line->work->others.items[i].before;
  oc_timed_kernel *main = &kernels[before];
  oc_timed_kernel *next_before = kernels;
  oc_timed_kernel *next_after = main + 1;
  *main = whole_step(line);
  for (size_t i = 0; i < others; i++) {
    oc_timed_kernel *other = line->work->others.items[i].before ? next_before++ : next_after++;
    *other = other_kernel(estimate, step, i);
    take_away(arena->guard, main, other);
  }
  main->bound = bound_of_main(estimate, step, main->timing);
  return kernels;
}
