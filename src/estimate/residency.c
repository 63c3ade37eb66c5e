#include "estimate/residency.h"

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
  const oc_estimate *estimate;
  double clock;    /* bytes moved so far */
  double *touched; /* by root value: the clock halfway through its last move, or 0 */
  double left;     /* the share of the weights and inputs that the run before has left */

  /* For the visitors below. */
  double now; /* the clock halfway through the step */
  double sum; /* of bytes */
} cache;

/* One tensor that a step's main kernel reads or writes. */
typedef struct access {
  uint32_t value;
  int64_t moved;
  bool written;
  bool made_later; /* a fused kernel is timed at its main step, and a later step makes this input */
} access;

static bool is_made_later(const oc_estimate *estimate, size_t index, uint32_t value) {
  uint32_t producer = estimate->plan->values.items[value].producer;
  if (producer == OC_NONE || producer < index) return false;
  uint32_t maker = estimate->plan->values.items[estimate->buffers[value].root].producer;
  return maker != OC_NONE && maker > index && !estimate->lines[maker].work->persistent;
}

static inline void visit_accesses(cache *state, size_t index, void (*visit)(cache *, access)) {
  const oc_estimate *estimate = state->estimate;
  const oc_line *line = &estimate->lines[index];
  const oc_work *work = line->work;
  if (line->fused) {
    for (size_t i = 0; i < work->border.crossings.count; i++) {
      const oc_crossing *crossing = &work->border.crossings.items[i];
      uint32_t value = oc_crossing_value(estimate->plan, *line->fused, crossing);
      bool made_later = !crossing->written && is_made_later(estimate, index, value);
      visit(state, (access){value, crossing->moved, crossing->written, made_later});
    }
    return;
  }
  const oc_step *step = &estimate->plan->steps.items[index];
  const uint32_t *inputs = oc_step_links(estimate->plan, step);
  for (uint32_t i = 0; i < step->node->input_count; i++)
    visit(state, (access){inputs[i], work->inputs[i].moved, .written = false});
  for (uint32_t i = 0; i < step->output_count; i++)
    visit(state, (access){step->first_output + i, work->outputs[i].moved, .written = true});
}

static double *last_use(const cache *state, uint32_t value) {
  return &state->touched[state->estimate->buffers[value].root];
}

static inline void add_first_read(cache *state, access use) {
  double *touched = last_use(state, use.value);
  if (use.moved <= 0 || *touched > 0) return;
  if (!use.written && !use.made_later) state->sum += (double)use.moved;
  *touched = 1;
}

/* What a run reads but does not make, and room for its widest step, which the others reuse. */
static double footprint(cache *state) {
  const oc_estimate *estimate = state->estimate;
  double widest = 0;
  state->sum = 0;
  for (size_t index = 0; index < estimate->plan->steps.count; index++) {
    double traffic = estimate->lines[index].traffic.main_bytes;
    if (traffic <= 0) continue;
    if (traffic > widest) widest = traffic;
    visit_accesses(state, index, add_first_read);
  }
  memset(state->touched, 0, estimate->plan->values.count * sizeof *state->touched);
  return state->sum + widest;
}

static double hit_rate(const cache *state, access use) {
  double touched = use.made_later ? state->clock : *last_use(state, use.value);
  if (touched <= 0) return state->left;
  return oc_cached_share(state->estimate->device, state->now - touched);
}

static inline void add_hits(cache *state, access use) {
  if (use.moved <= 0) return;
  if (!use.written) state->sum += (double)use.moved * hit_rate(state, use);
  *last_use(state, use.value) = state->now;
}

static void follow_step(cache *state, size_t index) {
  oc_line *line = &state->estimate->lines[index];
  double traffic = line->traffic.main_bytes;
  state->now = state->clock + traffic / 2;
  state->sum = 0;
  visit_accesses(state, index, add_hits);
  double hits = state->sum;
  double read = (double)oc_main_read(line->work);
  double written = (double)oc_main_written(line->work);
  double written_back = written * (1 - oc_cached_share(state->estimate->device, traffic));
  line->traffic.missed = hits < read ? 1 - hits / read : 0;
  line->traffic.main_bytes = read * line->traffic.missed + written_back;
  state->clock += traffic;
}

void oc_follow_residency(oc_estimate *estimate) {
  if (estimate->plan->records) {
    follow_records(estimate);
    return;
  }
  oc_arena *scratch = oc_arena_child(estimate->arena);
  cache state = {estimate, .clock = 1, OC_NEW(scratch, double, estimate->plan->values.count)};
  if (estimate->policy.repeated) state.left = oc_cached_share(estimate->device, footprint(&state));
  for (size_t i = 0; i < estimate->plan->steps.count; i++)
    if (estimate->lines[i].traffic.main_bytes > 0) follow_step(&state, i);
  oc_arena_free(scratch);
}
