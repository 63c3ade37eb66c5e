#include "passes/cost/fuse.h"

#include "passes/cost/fused_work.h"
#include "passes/cost/regions.h"
#include "passes/cost/results.h"

enum { LONGEST_CHAIN = 8 };

static void offer(oc_costing *costing, const oc_candidate *candidate) {
  if (candidate->group.count < 2) return;
  const oc_result *result = oc_result_for_candidate(costing, candidate);
  if (!result->fusion.count) return;
  oc_fused_group fused = {.steps =
                              oc_fused_steps(costing->arena, candidate->group, &result->fusion),
                          .main = candidate->group.steps[result->fusion.main],
                          .result = result->index};
  for (uint32_t i = 0; i < fused.steps.count; i++) {
    uint32_t step = fused.steps.steps[i];
    costing->steps[step].group = (uint32_t)costing->groups.count;
    if (step != fused.main) costing->steps[step].fused_into = fused.main;
  }
  *OC_PUSH(costing->arena, costing->groups) = fused;
}

/* The one step that reads this step's first output as data, or OC_NONE. */
static uint32_t next_in_chain(const oc_costing *costing, uint32_t last) {
  oc_plan *plan = costing->context->plan;
  const oc_step *step = oc_step_at(costing, last);
  uint32_t value = step->first_output;
  if (!step->output_count || plan->values.items[value].fetched) return OC_NONE;
  const oc_readers *consumers = oc_plan_consumers(plan);
  uint32_t first = consumers->starts[value];
  uint32_t end = consumers->starts[value + 1];
  if (first == end || consumers->items[first] != consumers->items[end - 1]) return OC_NONE;

  uint32_t next = consumers->items[first];
  if (next <= last || !oc_may_join(costing, last, next)) return OC_NONE;
  const oc_step *consumer = oc_step_at(costing, next);
  for (uint32_t i = 0; i < consumer->node->input_count; i++)
    if (oc_step_links(plan, consumer)[i] == value) return next;
  return OC_NONE;
}

static void fuse_chain_from(oc_costing *costing, uint32_t head) {
  const oc_op_type *type = oc_step_at(costing, head)->node->type;
  uint32_t longest = (uint32_t)costing->context->op_rules[type->id].longest_fusion;
  if (!longest || oc_is_fused(costing, head)) return;
  uint32_t steps[LONGEST_CHAIN] = {head};
  uint32_t count = 1;
  while (count < longest && count < LONGEST_CHAIN) {
    uint32_t next = next_in_chain(costing, steps[count - 1]);
    if (next == OC_NONE) break;
    steps[count++] = next;
  }
  offer(costing, &(oc_candidate){.group = {steps, count}});
}

static void fuse_regions(oc_costing *costing) {
  size_t rule_count = 0;
  const oc_region_rule *rules = oc_region_rules(&rule_count, costing->arena, costing->context);
  if (!rule_count) return;
  oc_arena *scratch = oc_arena_child(costing->arena);
  oc_grower *grower = oc_new_grower(scratch, costing);
  for (size_t i = 0; i < rule_count; i++) {
    oc_use_region_rule(grower, &rules[i]);
    for (uint32_t step = 0; step < costing->context->plan->steps.count; step++) {
      if (!oc_starts_region(grower, step)) continue;
      oc_candidate region = oc_grow_region(grower, step);
      offer(costing, &region);
    }
  }
  oc_arena_free(scratch);
}

/* A step whose own work said that it is fused follows its producer into that one's kernel. */
static void follow_producers(const oc_costing *costing) {
  for (size_t i = 0; i < costing->context->plan->steps.count; i++) {
    oc_assignment *step = &costing->steps[i];
    if (step->fused_into == OC_NONE) continue;
    uint32_t further = costing->steps[step->fused_into].fused_into;
    if (further != OC_NONE) step->fused_into = further;
  }
}

void oc_fuse(oc_costing *costing) {
  if (costing->context->records) return;
  for (uint32_t step = 0; step < costing->context->plan->steps.count; step++)
    fuse_chain_from(costing, step);
  fuse_regions(costing);
  if (costing->groups.count) follow_producers(costing);
}
