#include "estimate/run.h"

#include "estimate/apply_measured.h"
#include "estimate/buffers.h"
#include "estimate/residency.h"
#include "estimate/schedule_order.h"
#include "estimate/schedule_ready.h"
#include "estimate/totals.h"

enum { REMEMBERED_WORKS = 64 };

typedef struct timing_pass {
  oc_estimate *estimate;
  size_t step;
  uint32_t latest[REMEMBERED_WORKS]; /* by work, modulo their count: 1 + the last step timed */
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

static bool have_equal_timing(const oc_estimate *estimate, size_t step, size_t other) {
  const oc_line *a = &estimate->lines[step];
  const oc_line *b = &estimate->lines[other];
  if (a->work != b->work || estimate->plan->records) return false;
  if (a->traffic.main_bytes != b->traffic.main_bytes) return false;
  if (a->traffic.missed != b->traffic.missed) return false;
  return a->traffic.fused_compute_ns == b->traffic.fused_compute_ns;
}

/* The layers of a model mostly repeat both the work and the cache hits of an earlier one. */
static oc_timing time_step(timing_pass *pass, size_t step) {
  const oc_estimate *estimate = pass->estimate;
  const oc_line *line = &estimate->lines[step];
  uint32_t *latest = &pass->latest[oc_work_index(estimate, step) % REMEMBERED_WORKS];
  if (*latest && have_equal_timing(estimate, step, *latest - 1))
    return estimate->lines[*latest - 1].timing;
  *latest = (uint32_t)step + 1;
  return oc_time(estimate->arena->guard, oc_device_of(estimate, step), line->work, line->traffic,
                 oc_overlaps(estimate, step));
}

static void time_steps(void *argument) {
  timing_pass *pass = argument;
  const oc_estimate *estimate = pass->estimate;
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    pass->step = i;
    oc_line *line = &estimate->lines[i];
    if (line->fused_into != OC_NONE) continue;
    line->cost = line->work->cost;
    if (estimate->policy.unitless) continue;
    line->traffic.fused_compute_ns = fused_compute_time(estimate, i);
    line->timing = time_step(pass, i);
  }
}

static void time_all(oc_estimate *estimate) {
  timing_pass pass = {.estimate = estimate};
  if (oc_try(estimate->arena->guard, time_steps, &pass) == OPCOST_OK) return;
  const oc_node *node = estimate->plan->steps.items[pass.step].node;
  const char *rule = estimate->lines[pass.step].work->rule;
  oc_fail_within(estimate->arena->guard, "node '%s' (%s): timing the work of %s: ", node->name,
                 node->type->name, rule ? rule : "no rule");
}

static double frame_price(const oc_estimate *estimate, const oc_frame *frame) {
  double price = 0;
  for (size_t i = frame->first; i < frame->end; i++)
    price += (double)estimate->lines[i].runs * (double)oc_price(estimate, &estimate->lines[i]);
  return price;
}

static void drop(oc_estimate *estimate, const oc_frame *frame) {
  for (size_t i = frame->first; i < frame->end; i++) {
    estimate->lines[i].runs = 0;
    estimate->lines[i].dropped = true;
  }
}

typedef struct alternative {
  const oc_frame *frame;
  double price;
  bool measured;
} alternative;

static bool outranks(alternative a, alternative b) {
  if (a.measured != b.measured) return a.measured;
  return a.price > b.price;
}

/* Of the branches of an If whose condition is unknown, only one counts: one that was measured, and
 * so was taken, or else the most expensive. */
static void drop_cheaper_alternatives(oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  alternative *by_owner = NULL;
  for (size_t i = 0; i < plan->frames.count; i++) {
    const oc_frame *frame = plan->frames.items[i];
    if (!frame->alternative) continue;
    if (!by_owner) by_owner = OC_NEW(estimate->arena, alternative, plan->steps.count);
    alternative *kept = &by_owner[frame->owner];
    alternative next = {frame, frame_price(estimate, frame), oc_has_measured_line(estimate, frame)};
    if (kept->frame && !outranks(next, *kept)) {
      drop(estimate, frame);
      continue;
    }
    if (kept->frame) drop(estimate, kept->frame);
    *kept = next;
  }
}

void oc_estimate_run(oc_estimate *estimate, const oc_measurements *measurements) {
  const oc_plan *plan = estimate->plan;
  bool in_order = estimate->policy.schedule == OC_SCHEDULE_ORDER;
  for (size_t i = 0; i < plan->steps.count; i++) {
    oc_line *line = &estimate->lines[i];
    line->runs = plan->steps.items[i].runs;
    if (line->fused_into == OC_NONE) line->traffic = oc_cold_traffic(line->work, plan->records);
  }
  estimate->buffers = OC_NEW(estimate->arena, oc_buffer, plan->values.count);
  if (in_order || estimate->policy.residency) oc_assign_buffers(estimate);
  if (estimate->policy.residency) oc_follow_residency(estimate);
  time_all(estimate);
  oc_apply_measurements(estimate, measurements);
  drop_cheaper_alternatives(estimate);
  oc_finish_measurements(estimate, measurements);
  if (in_order)
    oc_schedule_in_order(estimate);
  else
    oc_schedule_when_ready(estimate);
  oc_add_totals(estimate);
}
