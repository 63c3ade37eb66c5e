#include "estimate/schedule_order.h"

#include "base/checked.h"
#include "estimate/border.h"

static void hold(const oc_estimate *estimate, uint32_t value, uint32_t tick) {
  oc_buffer *owner = &estimate->buffers[estimate->buffers[value].root];
  if (tick < owner->first_tick) owner->first_tick = tick;
  if (tick > owner->last_tick) owner->last_tick = tick;
}

/* A fused kernel needs all its inputs and results at once. */
static void hold_border(const oc_estimate *estimate, uint32_t tick) {
  const oc_line *line = &estimate->lines[tick];
  const oc_border *border = &line->work->border;
  for (size_t i = 0; i < border->crossings.count; i++)
    hold(estimate, oc_crossing_value(estimate->plan, *line->fused, &border->crossings.items[i]),
         tick);
}

static void find_lifetimes(const oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  for (uint32_t i = 0; i < plan->values.count; i++) estimate->buffers[i].first_tick = OC_NONE;
  for (uint32_t tick = 0; tick < plan->steps.count; tick++) {
    const oc_step *step = &plan->steps.items[tick];
    if (!estimate->lines[tick].runs) continue;
    const uint32_t *uses = oc_step_links(plan, step);
    for (size_t i = 0; i < step->use_count; i++) {
      uint32_t producer = plan->values.items[uses[i]].producer;
      if (producer == OC_NONE || (producer < tick && estimate->lines[producer].runs))
        hold(estimate, uses[i], tick);
    }
    for (uint32_t i = 0; i < step->output_count; i++) hold(estimate, step->first_output + i, tick);
    if (estimate->lines[tick].fused) hold_border(estimate, tick);
  }
  for (uint32_t i = 0; !plan->records && i < plan->values.count; i++) {
    if (plan->values.items[i].fetched) hold(estimate, i, (uint32_t)plan->steps.count - 1);
    if (plan->values.items[i].fed && estimate->buffers[i].first_tick != OC_NONE)
      hold(estimate, i, 0);
  }
}

typedef struct held {
  int64_t all, inputs;
} held;

/* By tick: the bytes that become live, less those that the tick before freed. */
static const held *find_changes(const oc_estimate *estimate, oc_arena *scratch) {
  const oc_plan *plan = estimate->plan;
  held *changes = OC_NEW(scratch, held, plan->steps.count + 1);
  int64_t ever = 0; /* if this does not overflow, no partial sum does */
  for (uint32_t i = 0; i < plan->values.count; i++) {
    const oc_buffer *buffer = &estimate->buffers[i];
    if (buffer->bytes <= 0 || buffer->first_tick == OC_NONE) continue;
    ever = oc_add(scratch->guard, ever, buffer->bytes, "the peak memory");
    changes[buffer->first_tick].all += buffer->bytes;
    changes[buffer->last_tick + 1].all -= buffer->bytes;
    if (!plan->values.items[i].fed) continue;
    changes[buffer->first_tick].inputs += buffer->bytes;
    changes[buffer->last_tick + 1].inputs -= buffer->bytes;
  }
  return changes;
}

void oc_schedule_in_order(oc_estimate *estimate) {
  if (!estimate->plan->steps.count) return;
  oc_guard *guard = estimate->arena->guard;
  oc_arena *scratch = oc_arena_child(estimate->arena);
  find_lifetimes(estimate);
  const held *changes = find_changes(estimate, scratch);
  held live = {0, 0};
  int64_t clock = 0;
  for (uint32_t tick = 0; tick < estimate->plan->steps.count; tick++) {
    oc_line *line = &estimate->lines[tick];
    live.all += changes[tick].all;
    live.inputs += changes[tick].inputs;
    line->start_ns = clock;
    oc_accumulate(guard, &clock, line->timing.time_ns, line->runs, "the total time");
    bool works = line->runs && line->fused_into == OC_NONE;
    line->live_bytes =
        oc_add(guard, live.all, works ? line->work->workspace_bytes : 0, "the peak memory");
    oc_note_live(estimate, tick, line->live_bytes, live.inputs);
  }
  oc_arena_free(scratch);
}
