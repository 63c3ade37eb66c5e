#include "estimate/schedule_ready.h"

#include "base/checked.h"

typedef struct waiting {
  int64_t since;
  uint32_t rank, step;
} waiting;

typedef struct progress {
  int64_t ready_at;
  uint32_t satisfied, control_uses, runs;
  uint32_t turns; /* that it waits for; the queue holds only the next */
  bool spent;     /* a further run can release nothing */
} progress;

typedef struct scheduler {
  oc_estimate *estimate;
  const oc_plan *plan;
  const oc_readers *consumers, *followers;
  const uint32_t *ranks;
  waiting *heap;
  size_t waiting_count;
  progress *steps;
  uint32_t *uses; /* by value */
  /* By value, OC_NONE or: the first argument of a body that it is, and the next of the same. */
  uint32_t *first_argument, *next_argument;
  int64_t clock, live, live_inputs;
  uint32_t tick;
} scheduler;

static bool before(waiting a, waiting b) {
  return a.since != b.since ? a.since < b.since : a.rank < b.rank;
}

static size_t parent_of(size_t place) { return (place - 1) / 2; }

static void enqueue(scheduler *s, uint32_t step) {
  waiting entry = {s->steps[step].ready_at, s->ranks[step], step};
  size_t place = s->waiting_count++;
  while (place && before(entry, s->heap[parent_of(place)])) {
    s->heap[place] = s->heap[parent_of(place)];
    place = parent_of(place);
  }
  s->heap[place] = entry;
}

static waiting dequeue(scheduler *s) {
  waiting first = s->heap[0];
  waiting last = s->heap[--s->waiting_count];
  size_t place = 0;
  for (size_t child = 1; child < s->waiting_count; child = 2 * place + 1) {
    if (child + 1 < s->waiting_count && before(s->heap[child + 1], s->heap[child])) child++;
    if (!before(s->heap[child], last)) break;
    s->heap[place] = s->heap[child];
    place = child;
  }
  s->heap[place] = last;
  return first;
}

static uint32_t reader_count(const oc_readers *readers, uint32_t index) {
  return readers->starts[index + 1] - readers->starts[index];
}

static void satisfy(scheduler *s, const oc_readers *readers, uint32_t index) {
  for (uint32_t i = readers->starts[index]; i < readers->starts[index + 1]; i++) {
    uint32_t reader = readers->items[i];
    const oc_step *step = &s->plan->steps.items[reader];
    progress *state = &s->steps[reader];
    state->satisfied++;
    bool has_all = state->satisfied >= step->use_count + step->control_count;
    if (!has_all && !step->node->joins) continue;
    state->ready_at = s->clock;
    state->turns++;
    if (state->turns == 1) enqueue(s, reader);
  }
}

static void satisfy_value(scheduler *s, uint32_t value) {
  satisfy(s, s->consumers, value);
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
  const oc_plan *plan = s->plan;
  for (uint32_t i = 0; i < plan->steps.count; i++)
    if (!plan->steps.items[i].use_count && !plan->steps.items[i].control_count) enqueue(s, i);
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
                 .ranks = oc_plan_name_ranks(plan),
                 .heap = OC_NEW(scratch, waiting, plan->steps.count),
                 .steps = OC_NEW(scratch, progress, plan->steps.count),
                 .uses = OC_NEW(scratch, uint32_t, plan->values.count)};
  list_arguments(&s, scratch);
  start(&s);
  while (s.waiting_count) {
    waiting next = dequeue(&s);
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
