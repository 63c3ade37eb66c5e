/* Follows which tensors are in fast memory. Data stays there until enough other traffic has gone
 * by. */
#include <math.h>
#include <string.h>

#include "estimate/estimate.h"

static void follow_records(oc_estimate *estimate) {
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    const oc_node_extra *extra = estimate->plan->steps.items[i].node->extra;
    oc_traffic *traffic = &estimate->lines[i].traffic;
    if (!extra || !extra->warm) continue;
    traffic->missed = 1 - oc_cached_share(oc_device_of(estimate, i), traffic->main_bytes);
    traffic->main_bytes *= traffic->missed;
  }
}

typedef struct cache {
  double clock;    /* bytes moved so far */
  double *touched; /* by root value: the clock halfway through its last move, or 0 */
  double left;     /* the share of the weights and inputs that the run before has left */
} cache;

static double *touched_input(const oc_estimate *estimate, const cache *state, size_t step,
                             size_t input) {
  const uint32_t *inputs = oc_step_links(estimate->plan, &estimate->plan->steps.items[step]);
  return &state->touched[estimate->buffers[inputs[input]].root];
}

static void touch_outputs(const oc_estimate *estimate, const cache *state, size_t index,
                          double now) {
  const oc_step *step = &estimate->plan->steps.items[index];
  for (size_t i = 0; i < step->output_count; i++)
    if (estimate->lines[index].work->outputs[i].moved > 0)
      state->touched[estimate->buffers[step->first_output + i].root] = now;
}

/* What a run reads but does not make, and room for its widest step, which the others reuse. */
static double footprint(const oc_estimate *estimate, const cache *state) {
  double given = 0, widest = 0;
  for (size_t index = 0; index < estimate->plan->steps.count; index++) {
    const oc_line *line = &estimate->lines[index];
    if (line->traffic.main_bytes <= 0) continue;
    for (size_t i = 0; i < estimate->plan->steps.items[index].node->input_count; i++) {
      double *touched = touched_input(estimate, state, index, i);
      if (line->work->inputs[i].moved <= 0 || *touched > 0) continue;
      given += (double)line->work->inputs[i].moved;
      *touched = 1;
    }
    touch_outputs(estimate, state, index, 1);
    widest = fmax(widest, line->traffic.main_bytes);
  }
  memset(state->touched, 0, estimate->plan->values.count * sizeof *state->touched);
  return given + widest;
}

static void follow_step(oc_estimate *estimate, cache *state, size_t index) {
  oc_line *line = &estimate->lines[index];
  double traffic = line->traffic.main_bytes, now = state->clock + traffic / 2, found = 0;
  for (size_t i = 0; i < estimate->plan->steps.items[index].node->input_count; i++) {
    double *touched = touched_input(estimate, state, index, i);
    double moved = (double)line->work->inputs[i].moved;
    if (moved <= 0) continue;
    found +=
        moved * (*touched > 0 ? oc_cached_share(estimate->device, now - *touched) : state->left);
    *touched = now;
  }
  touch_outputs(estimate, state, index, now);
  double read = (double)oc_main_read(line->work), written = (double)oc_main_written(line->work);
  line->traffic.missed = found < read ? 1 - found / read : 0;
  line->traffic.main_bytes =
      read * line->traffic.missed + written * (1 - oc_cached_share(estimate->device, traffic));
  state->clock += traffic;
}

void oc_follow_residency(oc_estimate *estimate) {
  if (estimate->plan->records) {
    follow_records(estimate);
    return;
  }
  cache state = {1, OC_NEW(estimate->arena, double, estimate->plan->values.count), 0};
  if (estimate->policy.repeated)
    state.left = oc_cached_share(estimate->device, footprint(estimate, &state));
  for (size_t i = 0; i < estimate->plan->steps.count; i++)
    if (estimate->lines[i].traffic.main_bytes > 0) follow_step(estimate, &state, i);
}
