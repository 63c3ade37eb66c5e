#include "estimate/schedule_order.h"

#include "base/checked.h"
#include "estimate/lifetimes.h"
#include "estimate/streams.h"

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

void oc_find_live_bytes(oc_estimate *estimate) {
  if (!estimate->plan->steps.count) return;
  oc_guard *guard = estimate->arena->guard;
  oc_arena *scratch = oc_arena_child(estimate->arena);
  oc_find_lifetimes(estimate);
  const held *changes = find_changes(estimate, scratch);
  held live = {0, 0};
  for (uint32_t tick = 0; tick < estimate->plan->steps.count; tick++) {
    oc_line *line = &estimate->lines[tick];
    live.all += changes[tick].all;
    live.inputs += changes[tick].inputs;
    bool works = line->runs && line->fused_into == OC_NONE;
    line->live_bytes =
        oc_add(guard, live.all, works ? line->work->workspace_bytes : 0, "the peak memory");
    oc_note_live(estimate, tick, line->live_bytes, live.inputs);
  }
  oc_arena_free(scratch);
}

void oc_find_start_times(oc_estimate *estimate) {
  oc_guard *guard = estimate->arena->guard;
  int64_t clock = 0;
  for (size_t i = 0, count = estimate->plan->steps.count; i < count; i++) {
    oc_line *line = &estimate->lines[i];
    line->start_ns = clock;
    oc_accumulate(guard, &clock, line->timing.time_ns, line->runs, "the total time");
  }
  oc_overlap_streams(estimate);
}
