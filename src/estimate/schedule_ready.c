#include "estimate/schedule_ready.h"

#include "base/checked.h"
#include "estimate/ready_queue.h"

typedef struct progress {
  int64_t ready_at;
  int32_t lacking; /* how many more of its edges must be satisfied before it has a turn */
  uint32_t rank;   /* of its name */
  uint32_t control_uses, runs;
  uint32_t turns; /* that it waits for; the queue holds only the next */
  bool spent;     /* a further run can release nothing */
} progress;

typedef struct scheduler {
  oc_estimate *estimate;
  const oc_plan *plan;
  const oc_readers *consumers, *followers;
  oc_ready_queue queue;
  progress *steps;
  uint32_t *uses; /* by value */
  /* NULL with no bodies. By value, OC_NONE or: the first argument of a body that it is, and the
   * next of the same. */
  uint32_t *first_argument, *next_argument;
  int64_t clock, live, live_inputs;
  uint32_t tick;
} scheduler;

static void enqueue(scheduler *s, uint32_t step) {
  const progress *state = &s->steps[step];
  oc_add_ready_step(&s->queue, (oc_ready_step){state->ready_at, state->rank, step});
}

static uint32_t reader_count(const oc_readers *readers, uint32_t index) {
  return readers->starts[index + 1] - readers->starts[index];
}

static inline void satisfy(scheduler *s, const oc_readers *readers, uint32_t index) {
  for (uint32_t i = readers->starts[index]; i < readers->starts[index + 1]; i++) {
    uint32_t reader = readers->items[i];
    progress *state = &s->steps[reader];
    state->lacking--;
    if (state->lacking > 0) continue;
    state->ready_at = s->clock;
    state->turns++;
    if (state->turns == 1) enqueue(s, reader);
  }
}

static void satisfy_value(scheduler *s, uint32_t value) {
  satisfy(s, s->consumers, value);
  if (!s->first_argument) return;
  for (uint32_t it = s->first_argument[value]; it != OC_NONE; it = s->next_argument[it])
    satisfy_value(s, it);
}

static void change_live(scheduler *s, uint32_t step, int64_t bytes) {
  s->live = oc_add(s->plan->arena->guard, s->live, bytes, "the peak memory");
  if (s->plan->steps.items[step].node->role == OC_FEED) s->live_inputs += bytes;
}

static void allocate(scheduler *s, uint32_t index) {
  const oc_step *step = &s->plan->steps.items[index];
  const oc_work *work = s->estimate->lines[index].work;
  if (work->persistent) return;
  for (uint32_t i = 0, value = step->first_output; i < step->output_count; i++, value++) {
    if (!reader_count(s->consumers, value)) continue;
    s->estimate->buffers[value] = (oc_buffer){work->outputs[i].bytes, value, s->tick, OC_NONE};
    change_live(s, index, work->outputs[i].bytes);
  }
  if (reader_count(s->followers, index)) change_live(s, index, s->estimate->policy.control_bytes);
}

/* Returns whether the value has now had its last use. */
static bool release_value(scheduler *s, uint32_t value) {
  uint32_t producer = s->plan->values.items[value].producer;
  if (producer == OC_NONE) return true;
  const oc_work *work = s->estimate->lines[producer].work;
  if (work->persistent) return true;
  uint32_t readers = reader_count(s->consumers, value);
  s->uses[value]++;
  if (s->uses[value] == readers) {
    uint32_t port = value - s->plan->steps.items[producer].first_output;
    change_live(s, producer, -work->outputs[port].bytes);
    s->estimate->buffers[value].last_tick = s->tick;
  }
  return s->uses[value] >= readers;
}

static void release_control_edge(scheduler *s, uint32_t from) {
  s->steps[from].control_uses++;
  bool was_last = s->steps[from].control_uses == reader_count(s->followers, from);
  if (was_last && !s->estimate->lines[from].work->persistent)
    change_live(s, from, -s->estimate->policy.control_bytes);
}

/* Returns whether all that the step reads has now had its last use. */
static bool release(scheduler *s, const oc_step *step) {
  const uint32_t *links = oc_step_links(s->plan, step);
  bool spent = !step->control_count;
  for (size_t i = 0; i < step->use_count; i++) spent &= release_value(s, links[i]);
  for (size_t i = 0; i < step->control_count; i++)
    release_control_edge(s, links[step->use_count + i]);
  return spent;
}

static void satisfy_readers(scheduler *s, uint32_t index) {
  const oc_step *step = &s->plan->steps.items[index];
  for (uint32_t i = 0; i < step->output_count; i++) satisfy_value(s, step->first_output + i);
  satisfy(s, s->followers, index);
}

static void run(scheduler *s, uint32_t index) {
  const oc_step *step = &s->plan->steps.items[index];
  oc_line *line = &s->estimate->lines[index];
  s->steps[index].runs++;
  bool first = s->steps[index].runs == 1;
  if (first) line->start_ns = s->clock;
  oc_accumulate(s->plan->arena->guard, &s->clock, line->timing.time_ns, line->runs,
                "the total time");
  if (first) satisfy_readers(s, index);
  allocate(s, index);
  if (s->live > line->live_bytes) line->live_bytes = s->live;
  oc_note_live(s->estimate, s->tick, s->live, s->live_inputs);
  if (!s->steps[index].spent) s->steps[index].spent = release(s, step);
  s->tick++;
}

static bool is_passed_in(const oc_value *value) {
  return value->producer == OC_NONE && value->same_as != OC_NONE;
}

/* A body's argument is ready when the caller's value is. */
static void list_arguments(scheduler *s, oc_arena *arena) {
  size_t count = s->plan->values.count;
  s->first_argument = OC_NEW(arena, uint32_t, count);
  s->next_argument = OC_NEW(arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) {
    const oc_value *value = &s->plan->values.items[i];
    s->first_argument[i] = OC_NONE;
    if (!is_passed_in(value)) continue;
    s->next_argument[i] = s->first_argument[value->same_as];
    s->first_argument[value->same_as] = i;
  }
}

static void start(scheduler *s) {
  oc_plan *plan = s->estimate->plan;
  const uint32_t *by_name = oc_plan_name_order(plan);
  for (uint32_t rank = 0; rank < plan->steps.count; rank++) {
    uint32_t i = by_name[rank];
    const oc_step *step = &plan->steps.items[i];
    int32_t edges = (int32_t)(step->use_count + step->control_count);
    s->steps[i].lacking = step->node->joins ? 1 : edges;
    s->steps[i].rank = rank;
    if (!edges) enqueue(s, i);
  }
  for (uint32_t i = 0; i < plan->values.count; i++) {
    const oc_value *value = &plan->values.items[i];
    if (value->producer == OC_NONE && !is_passed_in(value)) satisfy_value(s, i);
  }
}

void oc_schedule_when_ready(oc_estimate *estimate) {
  oc_plan *plan = estimate->plan;
  oc_arena *scratch = oc_arena_child(estimate->arena);
  scheduler s = {.estimate = estimate,
                 .plan = plan,
                 .consumers = oc_plan_consumers(plan),
                 .followers = oc_plan_followers(plan),
                 .queue = oc_ready_queue_new(scratch, plan->steps.count),
                 .steps = OC_NEW(scratch, progress, plan->steps.count),
                 .uses = OC_NEW(scratch, uint32_t, plan->values.count)};
  if (plan->frames.count > 1) list_arguments(&s, scratch);
  start(&s);
  while (oc_has_ready_steps(&s.queue)) {
    oc_ready_step next = oc_take_ready_step(&s.queue);
    progress *step = &s.steps[next.step];
    /* A joining step that was given another turn waits from the later time. */
    bool due = next.since == step->ready_at;
    if (due && step->turns) step->turns--;
    if (!due || step->turns) enqueue(&s, next.step);
    if (due) run(&s, next.step);
  }
  for (size_t i = 0; i < plan->steps.count; i++)
    estimate->lines[i].runs =
        oc_multiply(scratch->guard, estimate->lines[i].runs, s.steps[i].runs, "the count of runs");
  oc_arena_free(scratch);
}
