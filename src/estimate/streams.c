#include "estimate/streams.h"

#include <string.h>

/* No time here can overflow: each is within the sum of all the steps' times, which is checked. */
typedef struct timeline {
  const oc_estimate *estimate;
  oc_map clocks; /* by stream: when it is free */
  int64_t *ends; /* by step: when its outputs are ready */
} timeline;

static int64_t later(int64_t a, int64_t b) { return a > b ? a : b; }

/* A fused step is done when its kernel is. */
static int64_t end_of(const timeline *t, uint32_t step) {
  uint32_t kernel = t->estimate->lines[step].fused_into;
  if (kernel == OC_NONE) return t->ends[step];
  return later(t->ends[step], t->ends[kernel]);
}

static int64_t inputs_ready(const timeline *t, uint32_t index) {
  const oc_plan *plan = t->estimate->plan;
  const oc_step *step = &plan->steps.items[index];
  int64_t ready = 0;
  for (uint32_t i = 0; i < step->use_count + step->control_count; i++) {
    uint32_t before = oc_linked_step(plan, step, i);
    if (before != OC_NONE) ready = later(ready, end_of(t, before));
  }
  return ready;
}

static int64_t kernel_ready(const timeline *t, uint32_t index) {
  const oc_group *fused = t->estimate->lines[index].fused;
  int64_t ready = inputs_ready(t, index);
  for (uint32_t i = 0; fused && i < fused->count; i++)
    ready = later(ready, inputs_ready(t, fused->steps[i]));
  return ready;
}

static int64_t *clock_of(timeline *t, uint32_t index) {
  const char *stream = oc_node_stream(t->estimate->plan->steps.items[index].node);
  if (!stream) stream = "";
  return &oc_map_put(&t->clocks, stream, strlen(stream), NULL)->number;
}

void oc_overlap_streams(oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  if (!plan->has_streams) return;
  estimate->hidden_ns = OC_NEW(estimate->arena, int64_t, plan->steps.count);
  oc_arena *scratch = oc_arena_child(estimate->arena);
  timeline t = {estimate, {.arena = scratch}, OC_NEW(scratch, int64_t, plan->steps.count)};
  int64_t elapsed = 0;
  for (uint32_t i = 0; i < plan->steps.count; i++) {
    oc_line *line = &estimate->lines[i];
    int64_t length = later(line->timing.time_ns * line->runs, 0);
    int64_t *clock = clock_of(&t, i);
    t.ends[i] = kernel_ready(&t, i);
    line->start_ns = later(*clock, t.ends[i]);
    if (!length) continue; /* a view does not hold up its stream */
    t.ends[i] = line->start_ns + length;
    *clock = t.ends[i];
    estimate->hidden_ns[i] = length - later(*clock - elapsed, 0);
    estimate->totals.overlapped_ns += estimate->hidden_ns[i];
    elapsed = later(elapsed, *clock);
  }
  oc_arena_free(scratch);
}
