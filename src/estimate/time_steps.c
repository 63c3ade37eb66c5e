#include "estimate/time_steps.h"

typedef struct timing_pass {
  oc_estimate *estimate;
  const oc_group *only;
  size_t step;
  uint32_t *latest; /* by work: 1 + the last step timed */
} timing_pass;

static double fused_compute_time(const oc_estimate *estimate, size_t step) {
  const oc_line *line = &estimate->lines[step];
  if (!line->fused || !line->work->adds_fused_compute) return 0;
  double time = 0;
  for (uint32_t i = 0; i < line->fused->count; i++) {
    uint32_t member = line->fused->steps[i];
    if (member == step) continue;
    time += oc_compute_time(oc_device_of(estimate, step), estimate->lines[member].work);
  }
  return time;
}

/* Of two steps with the same work. */
static bool have_equal_timing(const oc_estimate *estimate, size_t step, size_t other) {
  const oc_line *a = &estimate->lines[step];
  const oc_line *b = &estimate->lines[other];
  if (estimate->plan->records) return false; /* each may have a device of its own */
  if (a->traffic.main_bytes != b->traffic.main_bytes) return false;
  if (a->traffic.missed != b->traffic.missed) return false;
  return a->traffic.fused_compute_ns == b->traffic.fused_compute_ns;
}

/* The layers of a model mostly repeat both the work and the cache hits of an earlier one. */
static oc_timing timing_of(timing_pass *pass, size_t step) {
  const oc_estimate *estimate = pass->estimate;
  const oc_line *line = &estimate->lines[step];
  uint32_t *latest = &pass->latest[line->work_index];
  if (*latest && have_equal_timing(estimate, step, *latest - 1))
    return estimate->lines[*latest - 1].timing;
  *latest = (uint32_t)step + 1;
  return oc_time(estimate->arena->guard, oc_device_of(estimate, step), line->work, line->traffic,
                 oc_overlaps(estimate, step));
}

static inline void time_step(timing_pass *pass, size_t step) {
  const oc_estimate *estimate = pass->estimate;
  oc_line *line = &estimate->lines[step];
  if (line->fused_into != OC_NONE) return;
  line->cost = line->work->cost;
  if (estimate->policy.unitless) return;
  pass->step = step;
  line->traffic.fused_compute_ns = fused_compute_time(estimate, step);
  line->timing = timing_of(pass, step);
}

static void time_steps(void *argument) {
  timing_pass *pass = argument;
  const oc_group *only = pass->only;
  size_t count = only ? only->count : pass->estimate->plan->steps.count;
  for (size_t i = 0; i < count; i++) time_step(pass, only ? only->steps[i] : i);
}

void oc_time_steps(oc_estimate *estimate, const oc_group *only) {
  timing_pass pass = {.estimate = estimate, .only = only};
  pass.latest = OC_NEW(estimate->arena, uint32_t, estimate->work_count);
  if (oc_try(estimate->arena->guard, time_steps, &pass) == OPCOST_OK) return;
  const oc_node *node = estimate->plan->steps.items[pass.step].node;
  const char *rule = estimate->lines[pass.step].work->rule;
  oc_fail_within(estimate->arena->guard, "node '%s' (%s): timing the work of %s: ", node->name,
                 node->type->name, rule ? rule : "no rule");
}
