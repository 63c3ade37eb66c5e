#include "passes/cost.h"

#include "passes/cost/fuse.h"
#include "passes/cost/results.h"

static oc_value_state state_of(const oc_costing *costing, uint32_t index) {
  const oc_plan *plan = costing->context->plan;
  const oc_value *value = &plan->values.items[index];
  if (value->same_as != OC_NONE) return costing->states[value->same_as];
  if (value->producer == OC_NONE)
    return (oc_value_state){.weight = value->node && value->node->role == OC_WEIGHT};
  const oc_step *step = oc_step_at(costing, value->producer);
  const oc_work *work = &oc_own_result(costing, value->producer)->work;
  const oc_operand *output = &work->outputs[index - step->first_output];
  bool weight = work->persistent;
  if (output->alias != OC_NONE)
    weight |= costing->states[oc_step_links(plan, step)[output->alias]].weight;
  return (oc_value_state){.layout = output->layout, .weight = weight};
}

/* An op that says it is fused goes into its input's producer, or whatever that is fused into. */
static uint32_t fused_into(const oc_costing *costing, uint32_t step, const oc_work *work) {
  if (work->fused_into == OC_NONE) return OC_NONE;
  const oc_plan *plan = costing->context->plan;
  uint32_t input = oc_step_links(plan, oc_step_at(costing, step))[work->fused_into];
  uint32_t producer = plan->values.items[input].producer;
  if (producer >= step) return OC_NONE;
  uint32_t further = costing->steps[producer].fused_into;
  return further == OC_NONE ? producer : further;
}

static void cost_afresh(oc_costing *costing) {
  oc_context *context = costing->context;
  oc_arena *arena = costing->arena;
  const oc_plan *plan = context->plan;
  oc_arena_free(arena);
  *costing = (oc_costing){
      .context = context, .kept = costing->kept, .arena = arena, .by_op = {.arena = arena}};
  costing->steps = OC_NEW(arena, oc_assignment, plan->steps.count);
  costing->states = OC_NEW(arena, oc_value_state, plan->values.count);
  context->states = costing->states;

  uint32_t value = 0;
  for (uint32_t step = 0; step < plan->steps.count; step++) {
    for (; value < oc_step_at(costing, step)->first_output; value++)
      costing->states[value] = state_of(costing, value);
    const oc_result *result = oc_result_for_step(costing, step);
    costing->steps[step] = (oc_assignment){.result = result->index,
                                           .fused_into = fused_into(costing, step, &result->work),
                                           .group = OC_NONE};
  }
  for (; value < plan->values.count; value++) costing->states[value] = state_of(costing, value);
  oc_fuse(costing);
}

static uint64_t mix(uint64_t digest, uint64_t word) {
  const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
  return (digest + word) * golden_ratio + 1;
}

/* A digest of all in a result that decides which results other steps get. */
static uint64_t structure_of(const oc_costing *costing, const oc_result *result) {
  uint64_t digest = mix(result->reads.node, 2 * (uint64_t)result->reads.function);
  if (result->candidate.group.count) {
    for (uint32_t i = 0; i < result->fusion.count; i++)
      digest = mix(digest, result->fusion.positions[i]);
    return digest;
  }
  const oc_work *work = &result->work;
  digest = mix(digest, work->persistent);
  digest = mix(digest, work->fused_into);
  digest = mix(digest, (uintptr_t)work->family);
  digest = mix(digest, (uintptr_t)work->computes);
  for (uint32_t i = 0; i < oc_step_at(costing, result->step)->output_count; i++) {
    digest = mix(digest, work->outputs[i].alias);
    digest = mix(digest, (uintptr_t)work->outputs[i].layout);
  }
  return digest;
}

/* Evaluates again the results that read something that changed. False if that is not enough. */
static bool refresh(const oc_costing *costing, const oc_reads *changes) {
  for (size_t i = 0; i < costing->results.count; i++) {
    oc_result *result = costing->results.items[i];
    if (!oc_reads_meet(&result->reads, changes)) continue;
    uint64_t before = structure_of(costing, result);
    if (result->kept) result = oc_detach_result(costing, result);
    oc_evaluate(result, costing->arena, costing, 0);
    if (structure_of(costing, result) != before) return false;
  }
  return true;
}

void oc_cost_plan(oc_costing *costing, const oc_reads *changes) {
  bool had_results = costing->complete;
  costing->complete = false;
  if (!had_results || !refresh(costing, changes)) cost_afresh(costing);
  costing->complete = true;
}

static oc_work copy_work(oc_arena *arena, const oc_costing *costing, const oc_result *result) {
  oc_work work = result->work;
  uint32_t main = result->step;
  if (result->fusion.count) main = result->candidate.group.steps[result->fusion.main];
  const oc_step *step = oc_step_at(costing, main);
  work.inputs = oc_copy(arena, work.inputs, step->node->input_count, sizeof(oc_operand));
  work.outputs = oc_copy(arena, work.outputs, step->output_count, sizeof(oc_operand));
  work.others.items = oc_copy(arena, work.others.items, work.others.count, sizeof(oc_kernel));
  work.border.crossings.items =
      oc_copy(arena, work.border.crossings.items, work.border.crossings.count, sizeof(oc_crossing));
  return work;
}

static const oc_group *copy_group(oc_arena *arena, oc_group group) {
  group.steps = oc_copy(arena, group.steps, group.count, sizeof *group.steps);
  return oc_copy(arena, &group, 1, sizeof group);
}

void oc_copy_works(oc_estimate *estimate, const oc_costing *costing) {
  oc_arena *arena = estimate->arena;
  oc_work *works = OC_NEW(arena, oc_work, costing->results.count);
  for (size_t i = 0; i < costing->results.count; i++)
    works[i] = copy_work(arena, costing, costing->results.items[i]);
  estimate->works = works;
  estimate->lines = OC_NEW(arena, oc_line, estimate->plan->steps.count);
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    estimate->lines[i].work = &works[costing->steps[i].result];
    estimate->lines[i].fused_into = costing->steps[i].fused_into;
  }
  for (size_t i = 0; i < costing->groups.count; i++) {
    const oc_fused_group *fused = &costing->groups.items[i];
    estimate->lines[fused->main].work = &works[fused->result];
    estimate->lines[fused->main].fused = copy_group(arena, fused->steps);
  }
}

void oc_trace_step(const oc_costing *costing, uint32_t step, int trace) {
  oc_arena *scratch = &costing->context->script->scratch;
  oc_evaluate(oc_new_result(scratch, costing, step, NULL), scratch, costing, trace);
  uint32_t group = costing->steps[step].group;
  if (group == OC_NONE || costing->groups.items[group].main != step) return;
  const oc_result *fusion = costing->results.items[costing->groups.items[group].result];
  oc_result *again = oc_new_result(scratch, costing, fusion->step, &fusion->candidate);
  oc_evaluate(again, scratch, costing, trace);
}
