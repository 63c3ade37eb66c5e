#include "estimate/phases.h"

#include <string.h>

#include "base/checked.h"

typedef enum phase { FORWARD, RECOMPUTE, BACKWARD, UPDATE } phase;

/* A node with no phase, or with one of a user's own, counts as forward. */
static phase phase_of(const oc_plan *plan, uint32_t step) {
  const char *name = oc_node_phase(plan->steps.items[step].node);
  if (!name) return FORWARD;
  if (strcmp(name, "backward") == 0) return BACKWARD;
  if (strcmp(name, "recompute") == 0) return RECOMPUTE;
  if (strcmp(name, "update") == 0) return UPDATE;
  return FORWARD;
}

bool oc_is_recomputed(const oc_plan *plan, uint32_t step) {
  return plan->has_phases && phase_of(plan, step) == RECOMPUTE;
}

/* The parts are within the total time, so they cannot overflow. */
static void add_time(oc_estimate *estimate, uint32_t step, phase when) {
  opcost_totals *totals = &estimate->totals;
  const oc_line *line = &estimate->lines[step];
  int64_t time = line->timing.time_ns * line->runs;
  if (estimate->hidden_ns) time -= estimate->hidden_ns[step];
  if (when == FORWARD)
    totals->forward_ns += time;
  else if (when == UPDATE)
    totals->update_ns += time;
  else
    totals->backward_ns += time;
}

typedef struct tally {
  oc_estimate *estimate;
  bool *counted; /* by value */
} tally;

static void count_once(const tally *t, int64_t *total, uint32_t value, int64_t bytes) {
  if (t->counted[value]) return;
  t->counted[value] = true;
  *total = oc_add(t->estimate->arena->guard, *total, bytes, "the memory of a training step");
}

/* What the backward pass reads of the forward pass's memory was saved for it. A view keeps all that
 * it is a view of. Weights have no bytes here. */
static void count_saved(const tally *t, uint32_t value) {
  oc_estimate *estimate = t->estimate;
  uint32_t root = estimate->buffers[value].root;
  uint32_t producer = estimate->plan->values.items[root].producer;
  if (producer != OC_NONE && phase_of(estimate->plan, producer) != FORWARD) return;
  count_once(t, &estimate->totals.saved_bytes, root, estimate->buffers[root].bytes);
}

/* The update reads gradients, which the backward pass made, and its state, which is in buffers. */
static void count_updated(const tally *t, uint32_t index) {
  oc_estimate *estimate = t->estimate;
  const oc_value *value = &estimate->plan->values.items[index];
  bool is_state = value->node && value->node->is_buffer;
  bool is_gradient =
      value->producer != OC_NONE && phase_of(estimate->plan, value->producer) == BACKWARD;
  if (!is_state && !is_gradient) return;
  opcost_totals *totals = &estimate->totals;
  int64_t bytes = oc_bytes(estimate->arena->guard, &estimate->policy.sizing, value->tensor);
  count_once(t, is_state ? &totals->optimizer_bytes : &totals->gradient_bytes, index, bytes);
}

static void count_inputs(tally *t, oc_arena *scratch, const oc_step *step, phase when) {
  const oc_plan *plan = t->estimate->plan;
  if (!t->counted) t->counted = OC_NEW(scratch, bool, plan->values.count);
  const uint32_t *inputs = oc_step_links(plan, step);
  for (uint32_t i = 0; i < step->node->input_count; i++)
    if (when == UPDATE)
      count_updated(t, inputs[i]);
    else
      count_saved(t, inputs[i]);
}

static void add_up_phases(oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  oc_arena *scratch = oc_arena_child(estimate->arena);
  tally t = {.estimate = estimate};
  for (uint32_t i = 0; i < plan->steps.count; i++) {
    if (!estimate->lines[i].runs) continue;
    phase when = phase_of(plan, i);
    add_time(estimate, i, when);
    /* What a loop's body saves on all its trips is one tensor, which is read outside it. */
    const oc_step *step = &plan->steps.items[i];
    if (when != FORWARD && step->frame->owner == OC_NONE) count_inputs(&t, scratch, step, when);
  }
  oc_arena_free(scratch);
}

void oc_add_phase_totals(oc_estimate *estimate) {
  opcost_totals *totals = &estimate->totals;
  if (estimate->plan->has_phases)
    add_up_phases(estimate);
  else
    totals->forward_ns = totals->time_ns;
}
