#include "estimate/plan.h"

#include <stdlib.h>
#include <string.h>

typedef struct links {
  const uint32_t *items;
  size_t count;
} links;

static links links_of(const oc_plan *plan, size_t index, bool control) {
  const oc_step *step = &plan->steps.items[index];
  const uint32_t *all = oc_step_links(plan, step);
  if (control) return (links){all + step->use_count, step->control_count};
  return (links){all, step->use_count};
}

/* A counting sort of the links by what they lead to. Counts go two places up and the filling one
 * place up, which leaves each thing's start at its own place. */
static oc_readers invert(const oc_plan *plan, size_t things, bool control) {
  uint32_t *starts = OC_NEW(plan->arena, uint32_t, things + 2);
  for (size_t step = 0; step < plan->steps.count; step++) {
    links own = links_of(plan, step, control);
    for (size_t i = 0; i < own.count; i++) starts[own.items[i] + 2]++;
  }
  for (size_t i = 0; i < things; i++) starts[i + 2] += starts[i + 1];
  uint32_t *items = OC_NEW(plan->arena, uint32_t, starts[things + 1]);
  for (uint32_t step = 0; step < plan->steps.count; step++) {
    links own = links_of(plan, step, control);
    for (size_t i = 0; i < own.count; i++) {
      uint32_t *next_free = &starts[own.items[i] + 1];
      items[(*next_free)++] = step;
    }
  }
  return (oc_readers){starts, items};
}

void oc_list_consumers(oc_plan *plan) {
  if (plan->original)
    plan->consumers = *oc_plan_consumers(plan->original);
  else
    plan->consumers = invert(plan, plan->values.count, false);
}

const oc_readers *oc_plan_followers(oc_plan *plan) {
  if (plan->original) plan = plan->original;
  if (!plan->followers.starts) plan->followers = invert(plan, plan->steps.count, true);
  return &plan->followers;
}

/* Each item points into one list of names, so equal names stay in the order of their steps. */
static int by_name(const void *left, const void *right) {
  const char *const *a = *(const char *const *const *)left;
  const char *const *b = *(const char *const *const *)right;
  int order = strcmp(*a, *b);
  return order ? order : (a > b) - (a < b);
}

const uint32_t *oc_plan_name_order(oc_plan *plan) {
  if (plan->original) plan = plan->original;
  if (plan->name_order) return plan->name_order;
  size_t count = plan->steps.count;
  oc_arena *scratch = oc_arena_child(plan->arena);
  const char **names = OC_NEW(scratch, const char *, count);
  const char ***sorted = OC_NEW(scratch, const char **, count);
  for (size_t i = 0; i < count; i++) {
    names[i] = oc_step_name(scratch, &plan->steps.items[i]);
    sorted[i] = &names[i];
  }
  qsort((void *)sorted, count, sizeof *sorted, by_name);
  uint32_t *order = OC_NEW(plan->arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) order[i] = (uint32_t)(sorted[i] - names);
  oc_arena_free(scratch);
  plan->name_order = order;
  return order;
}

static bool shares_values(const oc_plan *plan) {
  return plan->values.items == plan->original->values.items;
}

static void copy_values(oc_plan *plan) {
  plan->values.items =
      oc_copy(plan->arena, plan->values.items, plan->values.count, sizeof(oc_value));
  plan->values.capacity = plan->values.count;
}

oc_plan oc_plan_copy(oc_arena *arena, oc_plan *plan) {
  oc_plan copy = *plan;
  copy.arena = arena;
  if (!copy.original) copy.original = plan;
  copy.steps.items = oc_copy(arena, plan->steps.items, plan->steps.count, sizeof(oc_step));
  copy.steps.capacity = copy.steps.count;
  if (!shares_values(&copy)) copy_values(&copy);
  return copy;
}

void oc_plan_set_tensor(oc_plan *plan, uint32_t value, const oc_tensor *tensor) {
  if (shares_values(plan)) copy_values(plan);
  plan->values.items[value].tensor = tensor;
}

void oc_plan_settle_runs(oc_plan *plan) {
  if (plan->frames.count == 1) return;
  oc_guard *guard = plan->arena->guard;
  for (size_t i = plan->steps.count; i--;) {
    oc_step *step = &plan->steps.items[i];
    if (step->frame->owner == OC_NONE) continue;
    const oc_step *owner = &plan->steps.items[step->frame->owner];
    int64_t frame_runs = oc_multiply(guard, step->frame->times, owner->runs, "the count of runs");
    step->runs = oc_multiply(guard, step->runs, frame_runs, "the count of runs");
    if (!step->guess) step->guess = owner->guess;
  }
}

uint32_t oc_linked_step(const oc_plan *plan, const oc_step *step, uint32_t link) {
  uint32_t target = oc_step_links(plan, step)[link];
  if (link >= step->use_count) return target;
  const oc_value *value = &plan->values.items[target];
  while (value->producer == OC_NONE && value->same_as != OC_NONE)
    value = &plan->values.items[value->same_as];
  return value->producer;
}

const char *oc_step_name(oc_arena *arena, const oc_step *step) {
  if (!*step->frame->prefix) return step->node->name;
  return oc_format(arena, "%s%s", step->frame->prefix, step->node->name);
}

const char *oc_value_name(oc_arena *arena, const oc_plan *plan, uint32_t value) {
  const oc_value *it = &plan->values.items[value];
  if (it->producer == OC_NONE) return it->node ? it->node->name : "";
  const oc_step *step = &plan->steps.items[it->producer];
  uint32_t port = value - step->first_output;
  if (it->node->output_names) return it->node->output_names[port];
  return oc_format(arena, "%s%s:%u", step->frame->prefix, it->node->name, port);
}
