#include "passes/cost/regions.h"

#include <string.h>

/* A search for a path gives up after so many steps, and the step in question stays outside. This
 * keeps the time in proportion to the graph. */
enum { LONGEST_SEARCH = 1024 };

typedef enum direction { TO_PRODUCERS, TO_CONSUMERS } direction;
typedef OC_LIST(uint32_t) step_list;

struct oc_grower {
  oc_arena *arena;
  const oc_costing *costing;
  oc_plan *plan;
  const oc_region_rule *rule;
  uint32_t start;
  step_list region;       /* ascending */
  step_list waiting;      /* neighbours of the region, in the order in which they were met */
  step_list frontier;     /* of a search */
  uint64_t search;        /* the number of the latest */
  uint64_t *last_reached; /* by step: the latest search that reached it */
  oc_map groups;          /* by frame and number: the step_list of a group that a rewrite made */
};

static bool same_label(const char *a, const char *b) {
  return a == b || strcmp(a ? a : "", b ? b : "") == 0;
}

bool oc_may_join(const oc_costing *costing, uint32_t step, uint32_t other) {
  const oc_step *a = oc_step_at(costing, step);
  const oc_step *b = oc_step_at(costing, other);
  if (oc_is_fused(costing, other) || a->frame != b->frame || a->runs != b->runs) return false;
  return same_label(a->node->device, b->node->device) &&
         same_label(oc_node_phase(a->node), oc_node_phase(b->node));
}

/* As in a region that is grown, work that has no family stays out. */
static bool is_grouped(const oc_costing *costing, uint32_t step) {
  const oc_node_extra *extra = oc_step_at(costing, step)->node->extra;
  return extra && extra->group && oc_own_result(costing, step)->work.family;
}

static step_list *group_of(oc_grower *grower, const oc_step *step) {
  uintptr_t key[] = {(uintptr_t)step->frame, step->node->extra->group};
  oc_entry *entry = oc_map_put(&grower->groups, key, sizeof key, NULL);
  if (!entry->pointer) entry->pointer = OC_NEW(grower->arena, step_list, 1);
  return entry->pointer;
}

static void collect_groups(oc_grower *grower) {
  grower->groups.arena = grower->arena;
  for (uint32_t i = 0; i < grower->plan->steps.count; i++) {
    if (!is_grouped(grower->costing, i)) continue;
    step_list *group = group_of(grower, oc_step_at(grower->costing, i));
    *OC_PUSH(grower->arena, *group) = i;
  }
}

oc_grower *oc_new_grower(const oc_costing *costing) {
  oc_arena *arena = costing->scratch;
  oc_grower *grower = OC_NEW(arena, oc_grower, 1);
  grower->arena = arena;
  grower->costing = costing;
  grower->plan = costing->context->plan;
  grower->last_reached = OC_NEW(arena, uint64_t, grower->plan->steps.count);
  return grower;
}

bool oc_is_one_of(const oc_work *work, const oc_kinds *kinds) {
  for (size_t i = 0; i < kinds->count; i++) {
    const oc_kind *kind = &kinds->items[i];
    if (kind->family != work->family) continue;
    if (!kind->computes || kind->computes == work->computes) return true;
  }
  return false;
}

bool oc_starts_region(const oc_costing *costing, const oc_region_rule *rule, uint32_t step) {
  if (rule->grouped) {
    bool leads = is_grouped(costing, step) && oc_step_at(costing, step)->node->extra->leads_group;
    if (!leads) return false;
  } else if (!oc_is_one_of(&oc_own_result(costing, step)->work, &rule->start)) {
    return false;
  }
  return !oc_is_fused(costing, step) && !oc_is_folded(costing->context->plan, step);
}

static oc_group region_of(const oc_grower *grower) {
  return (oc_group){grower->region.items, (uint32_t)grower->region.count};
}

static bool is_inside(const oc_grower *grower, uint32_t step) {
  return oc_position_in(region_of(grower), step) != OC_NONE;
}

/* An edge back along a loop is left out, and so is one that carries no data. */
static void add_neighbours(step_list *list, oc_grower *grower, uint32_t step, direction way) {
  oc_plan *plan = grower->plan;
  const oc_step *it = &plan->steps.items[step];
  if (way == TO_PRODUCERS) {
    for (uint32_t i = 0; i < it->use_count; i++) {
      uint32_t producer = plan->values.items[oc_step_links(plan, it)[i]].producer;
      if (producer < step && !oc_is_folded(plan, producer))
        *OC_PUSH(grower->arena, *list) = producer;
    }
    return;
  }
  const oc_readers *consumers = oc_plan_consumers(plan);
  uint32_t end = consumers->starts[it->first_output + it->output_count];
  for (uint32_t i = consumers->starts[it->first_output]; i < end; i++) {
    uint32_t consumer = consumers->items[i];
    if (consumer > step && !oc_is_folded(plan, consumer)) *OC_PUSH(grower->arena, *list) = consumer;
  }
}

/* Steps that are fused already run together, so a path that reaches one goes on from them all. */
static oc_group kernel_of(const oc_grower *grower, const uint32_t *step) {
  uint32_t group = grower->costing->steps[*step].group;
  if (group == OC_NONE) return (oc_group){step, 1};
  return oc_steps_of(grower->costing, &grower->costing->groups.items[group]);
}

static bool is_past_region(const oc_grower *grower, oc_group kernel, direction way) {
  oc_group region = region_of(grower);
  if (way == TO_PRODUCERS) return kernel.steps[kernel.count - 1] < region.steps[0];
  return kernel.steps[0] > region.steps[region.count - 1];
}

/* Starts a search from the step's neighbours outside the region. */
static void start_search(oc_grower *grower, uint32_t step, direction way) {
  step_list *frontier = &grower->frontier;
  grower->search++;
  frontier->count = 0;
  add_neighbours(frontier, grower, step, way);
  size_t kept = 0;
  for (size_t i = 0; i < frontier->count; i++)
    if (!is_inside(grower, frontier->items[i])) frontier->items[kept++] = frontier->items[i];
  frontier->count = kept;
}

/* Whether a path leads from the step to the region through steps outside it. */
static bool has_path_around(oc_grower *grower, uint32_t step, direction way) {
  step_list *frontier = &grower->frontier;
  start_search(grower, step, way);
  for (size_t searched = 0; frontier->count;) {
    uint32_t next = frontier->items[--frontier->count];
    if (grower->last_reached[next] == grower->search) continue;
    oc_note_reach(grower->costing, grower->start, next);
    oc_group kernel = kernel_of(grower, &next);
    if (is_past_region(grower, kernel, way)) continue;
    if (next == step || is_inside(grower, next) || searched++ == LONGEST_SEARCH) return true;
    for (uint32_t i = 0; i < kernel.count; i++) {
      grower->last_reached[kernel.steps[i]] = grower->search;
      add_neighbours(frontier, grower, kernel.steps[i], way);
    }
  }
  return false;
}

static bool can_join(oc_grower *grower, uint32_t step) {
  const oc_costing *costing = grower->costing;
  oc_note_reach(costing, grower->start, step);
  if (!oc_is_one_of(&oc_own_result(costing, step)->work, &grower->rule->grow)) return false;
  if (is_inside(grower, step) || !oc_may_join(costing, grower->start, step)) return false;
  return !has_path_around(grower, step, TO_PRODUCERS) &&
         !has_path_around(grower, step, TO_CONSUMERS);
}

static void join(oc_grower *grower, uint32_t step) {
  step_list *region = &grower->region;
  uint32_t *place = OC_PUSH(grower->arena, *region);
  for (; place > region->items && place[-1] > step; place--) *place = place[-1];
  *place = step;
  add_neighbours(&grower->waiting, grower, step, TO_CONSUMERS);
  if (!grower->rule->forward) add_neighbours(&grower->waiting, grower, step, TO_PRODUCERS);
}

/* Every step of a forward region depends on its first, so what is left is still one piece. */
static void cut_back_to_one_result(oc_grower *grower) {
  while (grower->region.count > 1 && oc_count_results(grower->plan, region_of(grower)) > 1)
    grower->region.count--;
}

static void take_group(oc_grower *grower) {
  if (!grower->groups.arena) collect_groups(grower);
  const step_list *group = group_of(grower, oc_step_at(grower->costing, grower->start));
  for (size_t i = 0; i < group->count; i++) {
    uint32_t step = group->items[i];
    oc_note_reach(grower->costing, grower->start, step);
    if (oc_may_join(grower->costing, grower->start, step))
      *OC_PUSH(grower->arena, grower->region) = step;
  }
}

static void grow(oc_grower *grower) {
  const oc_region_rule *rule = grower->rule;
  grower->waiting.count = 0;
  join(grower, grower->start);
  for (size_t i = 0; i < grower->waiting.count && grower->region.count < rule->limit; i++) {
    uint32_t neighbour = grower->waiting.items[i];
    if (can_join(grower, neighbour)) join(grower, neighbour);
  }
  if (rule->forward && rule->single_result) cut_back_to_one_result(grower);
}

oc_candidate oc_grow_region(oc_grower *grower, const oc_region_rule *rule, uint32_t start) {
  grower->rule = rule;
  grower->start = start;
  grower->region.count = 0;
  if (rule->grouped)
    take_group(grower);
  else
    grow(grower);
  oc_group region = region_of(grower);
  return (oc_candidate){region, oc_position_in(region, start), rule};
}
