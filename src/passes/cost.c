#include "passes/cost.h"

#include "passes/cost/fuse.h"
#include "passes/cost/fuse_again.h"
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

static oc_assignment assign(oc_costing *costing, uint32_t step) {
  uint32_t result = oc_result_for_step(costing, step);
  const oc_work *work = &costing->results.items[result]->work;
  return (oc_assignment){result, fused_into(costing, step, work), .group = OC_NONE};
}

static void start_empty(oc_costing *costing) {
  oc_arena *arena = costing->arena;
  oc_arena_free(arena);
  *costing = (oc_costing){.context = costing->context, .cached = costing->cached, .arena = arena};
  costing->rule_scratch = oc_arena_child(arena);
  costing->scratch = oc_arena_child(arena);
  costing->by_op.arena = costing->scratch;
}

static void cost_afresh(oc_costing *costing) {
  const oc_plan *plan = costing->context->plan;
  start_empty(costing);
  costing->steps = OC_NEW(costing->arena, oc_assignment, plan->steps.count);
  costing->states = OC_NEW(costing->arena, oc_value_state, plan->values.count);
  costing->context->states = costing->states;

  uint32_t value = 0;
  for (uint32_t step = 0; step < plan->steps.count; step++) {
    for (; value < oc_step_at(costing, step)->first_output; value++)
      costing->states[value] = state_of(costing, value);
    costing->steps[step] = assign(costing, step);
  }
  for (; value < plan->values.count; value++) costing->states[value] = state_of(costing, value);
  oc_fuse(costing);
  oc_arena_free(costing->scratch);
}

/* ---- After a change of the device or of a parameter ---- */

static uint64_t mix(uint64_t digest, uint64_t word) {
  const uint64_t golden_ratio = UINT64_C(0x9E3779B97F4A7C15);
  return (digest + word) * golden_ratio + 1;
}

/* A digest of all in a result that decides which results other steps get. */
static uint64_t structure_of(const oc_costing *costing, const oc_result *result,
                             oc_question question) {
  uint64_t digest = mix(result->reads.node, 2 * (uint64_t)result->reads.function);
  if (question.candidate) {
    for (uint32_t i = 0; i < result->fusion.count; i++)
      digest = mix(digest, result->fusion.positions[i]);
    return digest;
  }
  const oc_work *work = &result->work;
  digest = mix(digest, work->persistent);
  digest = mix(digest, work->fused_into);
  digest = mix(digest, (uintptr_t)work->family);
  digest = mix(digest, (uintptr_t)work->computes);
  for (uint32_t i = 0; i < oc_step_at(costing, question.step)->output_count; i++) {
    digest = mix(digest, work->outputs[i].alias);
    digest = mix(digest, (uintptr_t)work->outputs[i].layout);
  }
  return digest;
}

/* Evaluates again the results that read something that changed. False if that is not enough. */
static bool refresh(const oc_costing *costing, const oc_reads *changes) {
  if (!oc_reads_meet(changes, changes)) return true;
  for (size_t i = 0; i < costing->results.count; i++) {
    oc_result *result = costing->results.items[i];
    if (!oc_reads_meet(&result->reads, changes)) continue;
    if (i < costing->inherited) return false;
    oc_question question = costing->questions.items[i - costing->inherited];
    uint64_t before = structure_of(costing, result, question);
    if (result->cached) result = oc_new_result(costing->arena, costing, question);
    costing->results.items[i] = result;
    oc_evaluate(result, costing->arena, costing, question, 0);
    if (structure_of(costing, result, question) != before) return false;
  }
  return true;
}

void oc_cost_plan(oc_costing *costing, const oc_reads *changes) {
  bool had_results = costing->complete;
  costing->complete = false;
  if (!had_results || !refresh(costing, changes)) cost_afresh(costing);
  costing->complete = true;
}

/* ---- After a change of some nodes ---- */

static void inherit_results(oc_costing *costing, const oc_costing *earlier) {
  oc_arena *arena = costing->arena;
  const oc_plan *plan = costing->context->plan;
  start_empty(costing);
  costing->inherited = earlier->results.count;
  OC_RESERVE(arena, costing->results, costing->inherited + 1);
  for (size_t i = 0; i < costing->inherited; i++)
    costing->results.items[i] = earlier->results.items[i];
  costing->results.count = costing->inherited;

  costing->states = oc_copy(arena, earlier->states, plan->values.count, sizeof *costing->states);
  costing->context->states = costing->states;
  costing->steps = oc_copy(arena, earlier->steps, plan->steps.count, sizeof *costing->steps);
  for (size_t i = 0; i < earlier->members.count; i++)
    costing->steps[earlier->members.items[i]].group = OC_NONE;
}

/* Returns whether the step's new result changes what its readers' cost rules see. */
static bool assign_again(oc_costing *costing, uint32_t index) {
  const oc_step *step = oc_step_at(costing, index);
  uint32_t was_fused_into = costing->steps[index].fused_into;
  costing->steps[index] = assign(costing, index);
  bool differs = costing->steps[index].fused_into != was_fused_into;
  for (uint32_t port = 0; port < step->output_count; port++) {
    oc_value_state *state = &costing->states[step->first_output + port];
    oc_value_state before = *state;
    *state = state_of(costing, step->first_output + port);
    differs |= state->layout != before.layout || state->weight != before.weight;
  }
  return differs;
}

void oc_cost_changed_steps(oc_costing *costing, const oc_costing *earlier,
                           oc_changed_steps changed) {
  if (earlier->reads_places) return;
  inherit_results(costing, earlier);
  for (uint32_t i = 0; i < changed.count; i++) {
    uint32_t step = changed.items[i];
    bool reaches_readers = assign_again(costing, step);
    if (reaches_readers && !oc_add_readers(&changed, costing->context->plan, step)) return;
  }
  oc_fuse_again(costing, earlier, (oc_group){changed.items, changed.count});
  oc_arena_free(costing->scratch);
  costing->complete = true;
}

/* ---- For explanations ---- */

/* The fused group whose time the step has, or NULL. */
static const oc_fused_group *group_led_by(const oc_costing *costing, uint32_t step) {
  uint32_t group = costing->steps[step].group;
  if (group == OC_NONE || costing->groups.items[group].main != step) return NULL;
  return &costing->groups.items[group];
}

const oc_result *oc_final_result(const oc_costing *costing, uint32_t step) {
  const oc_fused_group *group = group_led_by(costing, step);
  return group ? costing->results.items[group->result] : oc_own_result(costing, step);
}

static void trace_rules(const oc_costing *costing, oc_question question, int trace) {
  oc_arena *scratch = &costing->context->script->scratch;
  oc_evaluate(oc_new_result(scratch, costing, question), scratch, costing, question, trace);
}

void oc_trace_step(const oc_costing *costing, uint32_t step, int trace) {
  trace_rules(costing, (oc_question){step, NULL}, trace);
  const oc_fused_group *group = group_led_by(costing, step);
  if (!group) return;
  oc_candidate candidate = oc_candidate_of(costing, group);
  trace_rules(costing, (oc_question){group->start, &candidate}, trace);
}
