/* Of the steps whose edges are satisfied, the one that has been ready longest runs next; ties go by
 * name. No memory is shared, and an output is held until each edge from it has been used. */
#include "estimate/estimate.h"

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
  int64_t clock, live, live_inputs;
  uint32_t tick;
} scheduler;

static bool before(waiting a, waiting b) {
  return a.since != b.since ? a.since < b.since : a.rank < b.rank;
}

static void enqueue(scheduler *s, uint32_t step) {
  waiting entry = {s->steps[step].ready_at, s->ranks[step], step};
  size_t i = s->waiting_count++;
  for (; i && before(entry, s->heap[(i - 1) / 2]); i = (i - 1) / 2)
    s->heap[i] = s->heap[(i - 1) / 2];
  s->heap[i] = entry;
}

static waiting dequeue(scheduler *s) {
  waiting first = s->heap[0], last = s->heap[--s->waiting_count];
  size_t i = 0;
  for (size_t child = 1; child < s->waiting_count; i = child, child = 2 * i + 1) {
    child += child + 1 < s->waiting_count && before(s->heap[child + 1], s->heap[child]);
    if (!before(s->heap[child], last)) break;
    s->heap[i] = s->heap[child];
  }
  s->heap[i] = last;
  return first;
}

static uint32_t reader_count(const oc_readers *readers, uint32_t index) {
  return readers->starts[index + 1] - readers->starts[index];
}

static void satisfy(scheduler *s, const oc_readers *readers, uint32_t index) {
  for (uint32_t i = readers->starts[index]; i < readers->starts[index + 1]; i++) {
    uint32_t reader = readers->items[i];
    const oc_step *step = &s->plan->steps.items[reader];
    if (++s->steps[reader].satisfied < step->use_count + step->control_count && !step->node->joins)
      continue;
    s->steps[reader].ready_at = s->clock;
    if (!s->steps[reader].turns++) enqueue(s, reader);
  }
}

static void change_live(scheduler *s, uint32_t step, int64_t bytes) {
  s->live = oc_add(s->plan->arena->guard, s->live, bytes);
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

/* Returns whether all that the step reads has now had its last use. */
static bool release(scheduler *s, const oc_step *step) {
  const oc_line *lines = s->estimate->lines;
  const uint32_t *link = oc_step_links(s->plan, step);
  bool spent = !step->control_count;
  for (size_t i = 0; i < step->use_count; i++, link++) {
    uint32_t maker = s->plan->values.items[*link].producer;
    if (maker == OC_NONE || lines[maker].work->persistent) continue;
    spent &= ++s->uses[*link] >= reader_count(s->consumers, *link);
    if (s->uses[*link] != reader_count(s->consumers, *link)) continue;
    uint32_t port = *link - s->plan->steps.items[maker].first_output;
    change_live(s, maker, -lines[maker].work->outputs[port].bytes);
    s->estimate->buffers[*link].died = s->tick;
  }
  for (size_t i = 0; i < step->control_count; i++, link++)
    if (++s->steps[*link].control_uses == reader_count(s->followers, *link) &&
        !lines[*link].work->persistent)
      change_live(s, *link, -s->estimate->policy.control_bytes);
  return spent;
}

static void run(scheduler *s, uint32_t index) {
  const oc_step *step = &s->plan->steps.items[index];
  oc_line *line = &s->estimate->lines[index];
  bool first = !s->steps[index].runs++;
  if (first) line->start_ns = s->clock;
  oc_accumulate(s->plan->arena->guard, &s->clock, line->timing.time_ns, line->runs);
  for (uint32_t i = 0; first && i < step->output_count; i++)
    satisfy(s, s->consumers, step->first_output + i);
  if (first) satisfy(s, s->followers, index);
  allocate(s, index);
  if (s->live > line->live_bytes) line->live_bytes = s->live;
  oc_note_live(s->estimate, s->tick, s->live, s->live_inputs);
  if (!s->steps[index].spent) s->steps[index].spent = release(s, step);
  s->tick++;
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
  for (uint32_t i = 0; i < plan->steps.count; i++)
    if (!plan->steps.items[i].use_count && !plan->steps.items[i].control_count) enqueue(&s, i);
  for (uint32_t i = 0; i < plan->values.count; i++)
    if (plan->values.items[i].producer == OC_NONE) satisfy(&s, s.consumers, i);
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
    estimate->lines[i].runs = oc_multiply(scratch->guard, estimate->lines[i].runs, s.steps[i].runs);
  oc_arena_free(scratch);
}
