#include "estimate/lifetimes.h"

#include <string.h>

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

static void hold_operands(const oc_estimate *estimate, uint32_t tick) {
  const oc_plan *plan = estimate->plan;
  const oc_step *step = &plan->steps.items[tick];
  const uint32_t *uses = oc_step_links(plan, step);
  for (size_t i = 0; i < step->use_count; i++) {
    uint32_t producer = plan->values.items[uses[i]].producer;
    if (producer == OC_NONE || (producer < tick && estimate->lines[producer].runs))
      hold(estimate, uses[i], tick);
  }
  for (uint32_t i = 0; i < step->output_count; i++) hold(estimate, step->first_output + i, tick);
  if (estimate->lines[tick].fused) hold_border(estimate, tick);
}

/* While a loop's body runs, the loop's outputs hold what the trips before it gave. */
static void hold_loop_outputs(const oc_estimate *estimate, const oc_frame *body) {
  if (body->owner == OC_NONE || body->alternative || !body->times) return;
  if (!estimate->lines[body->owner].runs) return;
  const oc_step *loop = &estimate->plan->steps.items[body->owner];
  for (uint32_t i = loop->first_output; i < loop->first_output + loop->output_count; i++)
    if (estimate->buffers[i].root == i) hold(estimate, i, body->first);
}

static bool caller_keeps(const oc_estimate *estimate, const oc_value *input) {
  if (oc_runs_as_written(&estimate->policy)) return false;
  const char *name = input->node->name;
  return !estimate->donated || !oc_map_find(estimate->donated, name, strlen(name));
}

static void hold_for_caller(const oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  uint32_t last_tick = (uint32_t)plan->steps.count - 1;
  for (uint32_t i = 0; i < plan->values.count; i++) {
    const oc_value *value = &plan->values.items[i];
    if (value->fetched) hold(estimate, i, last_tick);
    if (!value->fed) continue;
    if (caller_keeps(estimate, value)) hold(estimate, i, last_tick);
    if (estimate->buffers[i].first_tick != OC_NONE) hold(estimate, i, 0);
  }
}

/* ---- Containers ---- */

/* The container that a step adds to, or OC_NONE. What it adds is the buffer of its first output,
 * which as a view of the container has no bytes otherwise. */
static uint32_t container_of(const oc_estimate *estimate, uint32_t tick) {
  const oc_step *step = &estimate->plan->steps.items[tick];
  const oc_line *line = &estimate->lines[tick];
  if (!line->work->stored_bytes || !line->runs) return OC_NONE;
  uint32_t root = estimate->buffers[step->first_output].root;
  return root == step->first_output ? OC_NONE : root;
}

/* How often a step runs for each container that `maker` makes. */
static int64_t runs_since(const oc_estimate *estimate, uint32_t tick, uint32_t maker) {
  int64_t runs = estimate->lines[tick].runs;
  int64_t containers = maker == OC_NONE ? 1 : estimate->lines[maker].runs;
  if (containers <= 0 || containers > runs) return 1;
  return runs / containers;
}

/* What earlier trips stored is live from the start of the loops that began after `maker`. */
static uint32_t first_stored_tick(const oc_plan *plan, uint32_t tick, uint32_t maker) {
  uint32_t first = tick;
  const oc_frame *frame = plan->steps.items[tick].frame;
  while (frame->owner != OC_NONE && (maker == OC_NONE || maker < frame->first)) {
    if (frame->times > 1) first = frame->first;
    frame = plan->steps.items[frame->owner].frame;
  }
  return first;
}

/* By container: the bytes that may be added to it. NULL if no step stores anything. */
static int64_t *find_room(const oc_estimate *estimate, oc_arena *scratch) {
  int64_t *room = NULL;
  for (uint32_t tick = 0; tick < estimate->plan->steps.count; tick++) {
    uint32_t container = container_of(estimate, tick);
    if (container == OC_NONE) continue;
    if (!room) room = OC_NEW(scratch, int64_t, estimate->plan->values.count);
    int64_t capacity = estimate->lines[tick].work->capacity_bytes;
    int64_t free_bytes = capacity - estimate->buffers[container].bytes;
    if (free_bytes > room[container]) room[container] = free_bytes;
  }
  return room;
}

static void hold_stored(const oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  oc_arena *scratch = oc_arena_child(estimate->arena);
  int64_t *room = find_room(estimate, scratch);
  for (uint32_t tick = 0; room && tick < plan->steps.count; tick++) {
    uint32_t container = container_of(estimate, tick);
    if (container == OC_NONE) continue;
    uint32_t maker = plan->values.items[container].producer;
    int64_t item_bytes = estimate->lines[tick].work->stored_bytes;
    int64_t bytes = oc_multiply(scratch->guard, item_bytes, runs_since(estimate, tick, maker),
                                "the memory of a sequence");
    if (bytes > room[container]) bytes = room[container];
    room[container] -= bytes;
    oc_buffer *stored = &estimate->buffers[plan->steps.items[tick].first_output];
    stored->bytes = bytes;
    stored->first_tick = first_stored_tick(plan, tick, maker);
    stored->last_tick = estimate->buffers[container].last_tick;
  }
  oc_arena_free(scratch);
}

void oc_find_lifetimes(const oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  for (uint32_t i = 0; i < plan->values.count; i++) estimate->buffers[i].first_tick = OC_NONE;
  for (uint32_t tick = 0; tick < plan->steps.count; tick++)
    if (estimate->lines[tick].runs) hold_operands(estimate, tick);
  for (size_t i = 0; i < plan->frames.count; i++)
    hold_loop_outputs(estimate, plan->frames.items[i]);
  if (!plan->records) hold_for_caller(estimate);
  hold_stored(estimate);
}
