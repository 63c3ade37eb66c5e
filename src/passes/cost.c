#include "passes/cost.h"

static const oc_step *step_at(const oc_costing *costing, uint32_t index) {
  return &costing->context->plan->steps.items[index];
}

static void give_operands(oc_work *work, oc_arena *arena, const oc_step *step) {
  work->inputs = OC_NEW(arena, oc_operand, step->node->input_count + step->output_count);
  work->outputs = work->inputs + step->node->input_count;
}

static void ask(const oc_costing *costing, oc_answer *answer, int trace) {
  answer->reads = (oc_reads){0};
  if (!answer->chain)
    oc_ask_cost(&answer->work, &answer->reads, costing->context, answer->step, trace);
  else
    answer->fusion = oc_ask_fusion(&answer->work, &answer->reads, costing->context, answer->chain,
                                   answer->chain_length, trace);
}

static oc_answer *new_answer(oc_costing *costing, const uint32_t *chain, uint32_t chain_length) {
  oc_answer *answer = OC_NEW(costing->arena, oc_answer, 1);
  answer->index = (uint32_t)costing->answers.count;
  answer->step = chain[0];
  answer->chain =
      chain_length > 1 ? oc_copy(costing->arena, chain, chain_length, sizeof *chain) : NULL;
  answer->chain_length = chain_length;
  give_operands(&answer->work, costing->arena, step_at(costing, chain[0]));
  ask(costing, answer, 0);
  return *OC_PUSH(costing->arena, costing->answers) = answer;
}

const oc_answer *oc_answer_for(oc_costing *costing, uint64_t *key, size_t words,
                               const uint32_t *chain, uint32_t chain_length) {
  for (;; words++) {
    oc_entry *entry = oc_map_put(&costing->by_op, key, words * sizeof *key, NULL);
    if (!entry->pointer) return entry->pointer = new_answer(costing, chain, chain_length);
    const oc_answer *answer = entry->pointer;
    /* An answer that read its node or its function holds only there: look again under that. */
    if (answer->reads.node) return new_answer(costing, chain, chain_length);
    if (!answer->reads.function) return answer;
    const oc_function *function = step_at(costing, chain[0])->frame->function;
    if (step_at(costing, answer->step)->frame->function == function) return answer;
    key[words] = (uintptr_t)function;
  }
}

static const oc_answer *answer_for_step(oc_costing *costing, uint32_t index) {
  const oc_plan *plan = costing->context->plan;
  const oc_step *step = step_at(costing, index);
  const oc_node *node = step->node;
  const uint32_t *inputs = oc_step_links(plan, step);
  uint64_t *key =
      oc_pool_key(costing->context->pool, 5 + 2 * (size_t)node->input_count + step->output_count);
  size_t words = 0;
  key[words++] = (uintptr_t)node->type;
  key[words++] = (uintptr_t)node->attrs;
  key[words++] = (uintptr_t)(node->extra ? node->extra->device : NULL);
  key[words++] =
      (uint64_t)node->input_count << 32 | (uint64_t)step->output_count << 1 | step->enters;
  for (uint32_t i = 0; i < node->input_count; i++) {
    const oc_value_state *state = &costing->states[inputs[i]];
    key[words++] = (uintptr_t)plan->values.items[inputs[i]].tensor | state->weight;
    key[words++] = (uintptr_t)state->layout;
  }
  for (uint32_t i = 0; i < step->output_count; i++)
    key[words++] = (uintptr_t)plan->values.items[step->first_output + i].tensor;
  return oc_answer_for(costing, key, words, &index, 1);
}

static oc_value_state state_of(const oc_costing *costing, uint32_t index) {
  const oc_plan *plan = costing->context->plan;
  const oc_value *value = &plan->values.items[index];
  if (value->same_as != OC_NONE) return costing->states[value->same_as];
  if (value->producer == OC_NONE)
    return (oc_value_state){NULL, value->node && value->node->role == OC_WEIGHT};
  const oc_step *step = step_at(costing, value->producer);
  const oc_work *work = &costing->answers.items[costing->steps[value->producer].answer]->work;
  const oc_operand *output = &work->outputs[index - step->first_output];
  bool views_weight =
      output->alias != OC_NONE && costing->states[oc_step_links(plan, step)[output->alias]].weight;
  return (oc_value_state){output->layout, work->persistent || views_weight};
}

/* An op that says it is fused goes into its input's producer, or whatever that is fused into. */
static oc_assignment assign(const oc_costing *costing, uint32_t index, const oc_answer *answer) {
  oc_assignment assignment = {answer->index, OC_NONE, 0};
  uint32_t input = answer->work.fused_into;
  if (input == OC_NONE) return assignment;
  const oc_plan *plan = costing->context->plan;
  uint32_t producer =
      plan->values.items[oc_step_links(plan, step_at(costing, index))[input]].producer;
  if (producer >= index) return assignment;
  uint32_t further = costing->steps[producer].fused_into;
  return (oc_assignment){answer->index, further == OC_NONE ? producer : further, (uint16_t)input};
}

static void cost_afresh(oc_costing *costing) {
  const oc_plan *plan = costing->context->plan;
  oc_arena_free(costing->arena);
  *costing = (oc_costing){
      .context = costing->context, .arena = costing->arena, .by_op = {.arena = costing->arena}};
  costing->context->work_arena = costing->arena;
  costing->steps = OC_NEW(costing->arena, oc_assignment, plan->steps.count);
  costing->context->states = costing->states =
      OC_NEW(costing->arena, oc_value_state, plan->values.count);
  uint32_t stated = 0;
  for (uint32_t i = 0; i < plan->steps.count; i++) {
    for (; stated < step_at(costing, i)->first_output; stated++)
      costing->states[stated] = state_of(costing, stated);
    costing->steps[i] = assign(costing, i, answer_for_step(costing, i));
  }
  for (; stated < plan->values.count; stated++) costing->states[stated] = state_of(costing, stated);
  oc_fuse_chains(costing);
}

/* A digest of all in an answer that decides which answers other steps get. */
static uint64_t structure_of(const oc_costing *costing, const oc_answer *answer) {
  const uint64_t odd = UINT64_C(0x9E3779B97F4A7C15);
  uint64_t digest = answer->fusion.length << 4 | (uint64_t)answer->fusion.has_work << 3 |
                    (uint64_t)answer->reads.node << 2 | (uint64_t)answer->reads.function << 1 |
                    answer->work.persistent;
  digest = digest * odd + answer->work.fused_into;
  for (uint32_t i = 0; i < step_at(costing, answer->step)->output_count; i++)
    digest = (digest * odd + answer->work.outputs[i].alias) * odd +
             (uintptr_t)answer->work.outputs[i].layout;
  return digest;
}

/* False if that cannot be done answer by answer. */
static bool refresh(const oc_costing *costing, const oc_reads *changes) {
  for (size_t i = 0; i < costing->answers.count; i++) {
    oc_answer *answer = costing->answers.items[i];
    if (!oc_reads_meet(&answer->reads, changes)) continue;
    uint64_t before = structure_of(costing, answer);
    ask(costing, answer, 0);
    if (structure_of(costing, answer) != before) return false;
  }
  return true;
}

void oc_cost_plan(oc_costing *costing, const oc_reads *changes) {
  bool had_answers = costing->complete;
  costing->complete = false;
  if (!had_answers || !refresh(costing, changes)) cost_afresh(costing);
  costing->complete = true;
}

void oc_copy_works(oc_estimate *estimate, const oc_costing *costing) {
  oc_work *works = OC_NEW(estimate->arena, oc_work, costing->answers.count);
  for (size_t i = 0; i < costing->answers.count; i++) {
    oc_work *work = &works[i];
    *work = costing->answers.items[i]->work;
    if (work->others.count)
      work->others.items =
          oc_copy(estimate->arena, work->others.items, work->others.count, sizeof(oc_kernel));
  }
  estimate->lines = OC_NEW(estimate->arena, oc_line, estimate->plan->steps.count);
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    oc_line *line = &estimate->lines[i];
    line->work = &works[costing->steps[i].answer];
    line->fused_into = costing->steps[i].fused_into;
    line->fused_input = costing->steps[i].fused_input;
  }
}

void oc_trace_step(const oc_costing *costing, uint32_t step, int trace) {
  const oc_answer *final = costing->answers.items[costing->steps[step].answer];
  oc_answer again = {.step = step};
  give_operands(&again.work, &costing->context->script->scratch, step_at(costing, step));
  ask(costing, &again, trace);
  if (!final->chain) return;
  again.chain = final->chain;
  again.chain_length = final->chain_length;
  ask(costing, &again, trace);
}
