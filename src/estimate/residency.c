#include "estimate/residency.h"

#include <math.h>
#include <string.h>

#include "estimate/border.h"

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

/* One tensor that a step's main kernel reads or writes. */
typedef struct access {
  uint32_t value;
  double moved;
  bool written;
} access;

static size_t access_count(const oc_estimate *estimate, size_t index) {
  const oc_step *step = &estimate->plan->steps.items[index];
  const oc_line *line = &estimate->lines[index];
  if (line->fused) return line->work->border.crossings.count;
  return (size_t)step->node->input_count + step->output_count;
}

static access access_at(const oc_estimate *estimate, size_t index, size_t i) {
  const oc_plan *plan = estimate->plan;
  const oc_step *step = &plan->steps.items[index];
  const oc_line *line = &estimate->lines[index];
  const oc_work *work = line->work;
  if (line->fused) {
    const oc_crossing *crossing = &work->border.crossings.items[i];
    uint32_t value = oc_crossing_value(plan, *line->fused, crossing);
    return (access){value, (double)crossing->moved, crossing->written};
  }
  if (i < step->node->input_count)
    return (access){oc_step_links(plan, step)[i], (double)work->inputs[i].moved, false};
  uint32_t port = (uint32_t)i - step->node->input_count;
  return (access){step->first_output + port, (double)work->outputs[port].moved, true};
}

static double *last_use(const oc_estimate *estimate, const cache *state, uint32_t value) {
  return &state->touched[estimate->buffers[value].root];
}

/* A fused kernel is timed at its main step, and a later step may make one of its inputs. */
static bool is_made_later(const oc_estimate *estimate, size_t index, uint32_t value) {
  uint32_t producer = estimate->plan->values.items[value].producer;
  if (!estimate->lines[index].fused || producer == OC_NONE || producer < index) return false;
  uint32_t maker = estimate->plan->values.items[estimate->buffers[value].root].producer;
  return maker != OC_NONE && maker > index && !estimate->lines[maker].work->persistent;
}

/* What a run reads but does not make, and room for its widest step, which the others reuse. */
static double footprint(const oc_estimate *estimate, const cache *state) {
  double given = 0;
  double widest = 0;
  for (size_t index = 0; index < estimate->plan->steps.count; index++) {
    double traffic = estimate->lines[index].traffic.main_bytes;
    if (traffic <= 0) continue;
    widest = fmax(widest, traffic);
    for (size_t i = 0; i < access_count(estimate, index); i++) {
      access use = access_at(estimate, index, i);
      double *touched = last_use(estimate, state, use.value);
      if (use.moved <= 0 || *touched > 0) continue;
      if (!use.written && !is_made_later(estimate, index, use.value)) given += use.moved;
      *touched = 1;
    }
  }
  memset(state->touched, 0, estimate->plan->values.count * sizeof *state->touched);
  return given + widest;
}

static double hit_rate(const oc_estimate *estimate, const cache *state, size_t index,
                       uint32_t value, double now) {
  double touched = *last_use(estimate, state, value);
  if (is_made_later(estimate, index, value)) touched = state->clock;
  if (touched <= 0) return state->left;
  return oc_cached_share(estimate->device, now - touched);
}

static void follow_step(oc_estimate *estimate, cache *state, size_t index) {
  oc_line *line = &estimate->lines[index];
  double traffic = line->traffic.main_bytes;
  double now = state->clock + traffic / 2;
  double hits = 0;
  for (size_t i = 0; i < access_count(estimate, index); i++) {
    access use = access_at(estimate, index, i);
    if (use.moved <= 0) continue;
    if (!use.written) hits += use.moved * hit_rate(estimate, state, index, use.value, now);
    *last_use(estimate, state, use.value) = now;
  }
  double read = (double)oc_main_read(line->work);
  double written = (double)oc_main_written(line->work);
  double written_back = written * (1 - oc_cached_share(estimate->device, traffic));
  line->traffic.missed = hits < read ? 1 - hits / read : 0;
  line->traffic.main_bytes = read * line->traffic.missed + written_back;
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
