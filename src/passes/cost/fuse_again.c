/* The tries are gone through in the order of oc_fuse(). One that looked at no changed step gives
 * what it gave before. Any other is made again, and if it fuses other steps, those count as changed
 * for the tries that follow. */
#include "passes/cost/fuse_again.h"

#include <string.h>

#include "passes/cost/fuse.h"

/* Each change costs a scan of all the steps. After so many, making every try again is cheaper. */
enum { MOST_CHANGES = 128 };

typedef struct replay {
  oc_fuser fuser;
  const oc_costing *earlier;
  size_t next_group; /* of `earlier` */
  uint32_t step_count;
  bool *stale; /* by step: the tries from it must be made again */
  size_t changes;
} replay;

static void note_change(replay *r, oc_group changed) {
  r->changes++;
  if (r->changes == MOST_CHANGES) memset(r->stale, true, r->step_count);
  if (r->changes >= MOST_CHANGES) return;
  uint32_t first = changed.steps[0];
  uint32_t last = changed.steps[changed.count - 1];
  const oc_reach *reaches = r->earlier->reaches;
  bool *stale = r->stale;
  for (uint32_t step = 0, end = r->step_count; step < end; step++) {
    uint32_t from = step - reaches[step].before;
    uint32_t to = step + reaches[step].after;
    stale[step] |= (from <= last) & (to >= first);
  }
}

/* The count of steps if there is none. */
static uint32_t first_stale(const replay *r, uint32_t from) {
  const bool *found = memchr(r->stale + from, true, r->step_count - from);
  return found ? (uint32_t)(found - r->stale) : r->step_count;
}

/* The next of the earlier groups, if this rule made it from a step before `end`. */
static const oc_fused_group *take_earlier_group(replay *r, uint32_t rule, uint32_t end) {
  if (r->next_group == r->earlier->groups.count) return NULL;
  const oc_fused_group *group = &r->earlier->groups.items[r->next_group];
  if (group->rule != rule || group->start >= end) return NULL;
  r->next_group++;
  return group;
}

static void keep_groups_before(replay *r, uint32_t rule, uint32_t end) {
  for (;;) {
    const oc_fused_group *group = take_earlier_group(r, rule, end);
    if (!group) return;
    oc_add_group(r->fuser.costing, *group, oc_steps_of(r->earlier, group).steps);
  }
}

static void try_again(replay *r, uint32_t rule, uint32_t start) {
  const oc_costing *costing = r->fuser.costing;
  oc_group before = {0};
  const oc_fused_group *earlier = take_earlier_group(r, rule, start + 1);
  if (earlier) before = oc_steps_of(r->earlier, earlier);

  oc_group after = {0};
  size_t index = costing->groups.count;
  oc_fuse_from(&r->fuser, rule, start);
  if (costing->groups.count > index) after = oc_steps_of(costing, &costing->groups.items[index]);

  if (oc_same_steps(before, after)) return;
  if (before.count) note_change(r, before);
  if (after.count) note_change(r, after);
}

static void replay_rule(replay *r, uint32_t rule) {
  for (uint32_t step = first_stale(r, 0); step < r->step_count; step = first_stale(r, step + 1)) {
    keep_groups_before(r, rule, step);
    try_again(r, rule, step);
  }
  keep_groups_before(r, rule, r->step_count);
}

void oc_fuse_again(oc_costing *costing, const oc_costing *earlier, oc_group changed) {
  uint32_t step_count = (uint32_t)costing->context->plan->steps.count;
  costing->reaches = oc_copy(costing->arena, earlier->reaches, step_count, sizeof(oc_reach));
  OC_RESERVE(costing->arena, costing->groups, earlier->groups.count + 1);
  OC_RESERVE(costing->arena, costing->members, earlier->members.count + 1);
  replay r = {.fuser = oc_start_fusing(costing), .earlier = earlier, .step_count = step_count};
  r.stale = OC_NEW(costing->scratch, bool, step_count);
  for (uint32_t i = 0; i < changed.count; i++) note_change(&r, (oc_group){&changed.steps[i], 1});
  for (uint32_t rule = OC_CHAIN_RULES; rule <= costing->region_rule_count; rule++)
    replay_rule(&r, rule);
}
