#include "passes/cost/fuse.h"

#include "passes/cost/regions.h"
#include "passes/cost/results.h"

enum { LONGEST_CHAIN = 8 };

void oc_add_group(oc_costing *costing, oc_fused_group group, const uint32_t *members) {
  size_t count = (size_t)group.count + group.candidate_count;
  group.first_member = (uint32_t)costing->members.count;
  OC_RESERVE(costing->arena, costing->members, costing->members.count + count);
  for (size_t i = 0; i < count; i++) costing->members.items[costing->members.count++] = members[i];
  for (uint32_t i = 0; i < group.count; i++)
    costing->steps[members[i]].group = (uint32_t)costing->groups.count;
  *OC_PUSH(costing->arena, costing->groups) = group;
}

static void offer(oc_fuser *fuser, const oc_candidate *candidate) {
  oc_costing *costing = fuser->costing;
  oc_group offered = candidate->group;
  if (offered.count < 2) return;
  if (candidate->rule && offered.count < candidate->rule->at_least) return;
  uint32_t result = oc_result_for_candidate(costing, candidate);
  const oc_fusion *fusion = &costing->results.items[result]->fusion;
  if (!fusion->count) return;

  uint32_t *members = OC_RESERVE(costing->scratch, fuser->members, 2 * (size_t)offered.count);
  for (uint32_t i = 0; i < fusion->count; i++) members[i] = offered.steps[fusion->positions[i]];
  for (uint32_t i = 0; i < offered.count; i++) members[fusion->count + i] = offered.steps[i];
  oc_fused_group group = {.rule = candidate->rule ? candidate->rule->number : OC_CHAIN_RULES,
                          .start = offered.steps[candidate->start],
                          .main = offered.steps[fusion->main],
                          .result = result,
                          .count = fusion->count,
                          .candidate_count = offered.count};
  oc_add_group(costing, group, members);
}

/* The one step that reads this step's first output as data, or OC_NONE. */
static uint32_t next_in_chain(const oc_costing *costing, uint32_t head, uint32_t last) {
  oc_plan *plan = costing->context->plan;
  const oc_step *step = oc_step_at(costing, last);
  uint32_t value = step->first_output;
  if (!step->output_count || plan->values.items[value].fetched) return OC_NONE;
  const oc_readers *consumers = oc_plan_consumers(plan);
  uint32_t first = consumers->starts[value];
  uint32_t end = consumers->starts[value + 1];
  if (first == end || consumers->items[first] != consumers->items[end - 1]) return OC_NONE;

  uint32_t next = consumers->items[first];
  oc_note_reach(costing, head, next);
  if (next <= last || !oc_may_join(costing, last, next)) return OC_NONE;
  const oc_step *consumer = oc_step_at(costing, next);
  for (uint32_t i = 0; i < consumer->node->input_count; i++)
    if (oc_step_links(plan, consumer)[i] == value) return next;
  return OC_NONE;
}

static void fuse_chain_from(oc_fuser *fuser, uint32_t head) {
  const oc_costing *costing = fuser->costing;
  const oc_op_type *type = oc_step_at(costing, head)->node->type;
  uint32_t longest = (uint32_t)costing->context->op_rules[type->id].longest_fusion;
  if (!longest || oc_is_fused(costing, head)) return;
  uint32_t steps[LONGEST_CHAIN] = {head};
  uint32_t count = 1;
  while (count < longest && count < LONGEST_CHAIN) {
    uint32_t next = next_in_chain(costing, head, steps[count - 1]);
    if (next == OC_NONE) break;
    steps[count++] = next;
  }
  offer(fuser, &(oc_candidate){.group = {steps, count}});
}

static void fuse_region_from(oc_fuser *fuser, const oc_region_rule *rule, uint32_t start) {
  if (!oc_starts_region(fuser->costing, rule, start)) return;
  if (!fuser->grower) fuser->grower = oc_new_grower(fuser->costing);
  oc_candidate region = oc_grow_region(fuser->grower, rule, start);
  offer(fuser, &region);
}

void oc_fuse_from(oc_fuser *fuser, uint32_t rule, uint32_t start) {
  if (rule == OC_CHAIN_RULES)
    fuse_chain_from(fuser, start);
  else
    fuse_region_from(fuser, &fuser->costing->region_rules[rule - 1], start);
}

oc_fuser oc_start_fusing(oc_costing *costing) {
  costing->region_rules =
      oc_region_rules(&costing->region_rule_count, costing->arena, costing->context);
  return (oc_fuser){.costing = costing};
}

/* Most rules start from few kinds of op, so they are tried only where a step has such a result.
 * The first `own_results` are those of cost rules. */
static void fuse_regions(oc_fuser *fuser, const oc_region_rule *rule, size_t own_results) {
  const oc_costing *costing = fuser->costing;
  bool *may_start = OC_NEW(costing->scratch, bool, own_results);
  bool any_may_start = false;
  for (size_t i = 0; i < own_results; i++) {
    may_start[i] = rule->grouped || oc_is_one_of(&costing->results.items[i]->work, &rule->start);
    any_may_start |= may_start[i];
  }
  if (!any_may_start) return;
  size_t step_count = costing->context->plan->steps.count;
  for (uint32_t step = 0; step < step_count; step++)
    if (may_start[costing->steps[step].result]) fuse_region_from(fuser, rule, step);
}

void oc_fuse(oc_costing *costing) {
  if (costing->context->records) return;
  size_t own_results = costing->results.count;
  size_t step_count = costing->context->plan->steps.count;
  costing->reaches = OC_NEW(costing->arena, oc_reach, step_count);
  oc_fuser fuser = oc_start_fusing(costing);
  for (uint32_t step = 0; step < step_count; step++) fuse_chain_from(&fuser, step);
  for (size_t i = 0; i < costing->region_rule_count; i++)
    fuse_regions(&fuser, &costing->region_rules[i], own_results);
}

oc_candidate oc_candidate_of(const oc_costing *costing, const oc_fused_group *group) {
  oc_group steps = {oc_steps_of(costing, group).steps + group->count, group->candidate_count};
  oc_candidate candidate = {.group = steps, .start = oc_position_in(steps, group->start)};
  if (group->rule != OC_CHAIN_RULES) candidate.rule = &costing->region_rules[group->rule - 1];
  return candidate;
}
