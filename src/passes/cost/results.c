#include "passes/cost/results.h"

#include "passes/cost/fused_work.h"
#include "script/ask_cost.h"

/* The words that tell ops apart. It has room for one more than it needs. */
typedef struct key {
  uint64_t *words;
  size_t count;
} key;

static void add_word(key *k, uint64_t word) { k->words[k->count++] = word; }

static void give_operands(oc_result *result, oc_arena *arena, const oc_costing *costing,
                          oc_group group) {
  uint32_t inputs = 0;
  uint32_t outputs = 0;
  for (uint32_t i = 0; i < group.count; i++) {
    const oc_step *step = oc_step_at(costing, group.steps[i]);
    if (step->node->input_count > inputs) inputs = step->node->input_count;
    if (step->output_count > outputs) outputs = step->output_count;
  }
  result->operand_count = inputs + outputs;
  result->work.inputs = OC_NEW(arena, oc_operand, result->operand_count);
  result->work.outputs = result->work.inputs + inputs;
}

oc_result *oc_new_result(oc_arena *arena, const oc_costing *costing, oc_question question) {
  oc_result *result = OC_NEW(arena, oc_result, 1);
  oc_group group = {&question.step, 1};
  if (question.candidate) {
    group = question.candidate->group;
    result->fusion.positions = OC_NEW(arena, uint32_t, group.count);
  }
  give_operands(result, arena, costing, group);
  return result;
}

void oc_evaluate(oc_result *result, oc_arena *arena, const oc_costing *costing,
                 oc_question question, int trace) {
  oc_context *context = costing->context;
  context->work_arena = arena;
  result->reads = (oc_reads){0};
  if (question.candidate)
    oc_evaluate_fusion(result, arena, costing, question.candidate, trace);
  else
    oc_ask_cost(&result->work, &result->reads, context, question.step, trace);
}

static const oc_candidate *copy_candidate(oc_arena *arena, const oc_candidate *candidate) {
  oc_candidate copy = *candidate;
  copy.group.steps = oc_copy(arena, copy.group.steps, copy.group.count, sizeof *copy.group.steps);
  return oc_copy(arena, &copy, 1, sizeof copy);
}

static uint32_t list_result(oc_costing *costing, oc_result *result, oc_question question) {
  if (question.candidate) question.candidate = copy_candidate(costing->arena, question.candidate);
  if (!oc_holds_anywhere(&result->reads)) costing->reads_places = true;
  *OC_PUSH(costing->arena, costing->questions) = question;
  *OC_PUSH(costing->arena, costing->results) = result;
  return (uint32_t)costing->results.count - 1;
}

static uint32_t ask_rule(oc_costing *costing, oc_question question) {
  oc_arena *arena = costing->cached ? costing->cached->by_op.arena : costing->arena;
  oc_result *result = oc_new_result(arena, costing, question);
  oc_evaluate(result, arena, costing, question, 0);
  result->cached = costing->cached != NULL;
  return list_result(costing, result, question);
}

static uint32_t use_cached(oc_costing *costing, const oc_result *cached, oc_question question) {
  for (uint32_t i = 0; i < costing->inherited; i++)
    if (costing->results.items[i] == cached) return i;
  return list_result(costing, (oc_result *)cached, question);
}

/* The result for the first op of its kind that this costing meets. */
static uint32_t first_result(oc_costing *costing, const oc_entry *entry, oc_question question) {
  const oc_result *cached = oc_find_cached(costing->cached, entry);
  if (cached) return use_cached(costing, cached, question);
  uint32_t index = ask_rule(costing, question);
  const oc_result *result = costing->results.items[index];
  if (oc_holds_anywhere(&result->reads))
    oc_add_to_cache(costing->cached, entry, result, &result->reads);
  return index;
}

static oc_entry *entry_for(oc_costing *costing, key k) {
  return oc_map_put(&costing->by_op, k.words, k.count * sizeof *k.words, NULL);
}

static const oc_function *function_of(const oc_costing *costing, oc_question question) {
  return oc_step_at(costing, question.step)->frame->function;
}

/* `index` is the result of an equal op. One that read its node or its function holds only there. */
static uint32_t result_in_place(oc_costing *costing, uint32_t index, key k, oc_question question) {
  if (costing->results.items[index]->reads.node) return ask_rule(costing, question);
  oc_question first = costing->questions.items[index - costing->inherited];
  if (function_of(costing, first) == function_of(costing, question)) return index;

  add_word(&k, (uintptr_t)function_of(costing, question));
  oc_entry *entry = entry_for(costing, k);
  if (!entry->number)
    entry->number = 1 + ask_rule(costing, question);
  else if (costing->results.items[entry->number - 1]->reads.node)
    return ask_rule(costing, question);
  return (uint32_t)entry->number - 1;
}

static uint32_t look_up(oc_costing *costing, key k, oc_question question) {
  oc_entry *entry = entry_for(costing, k);
  bool is_first = !entry->number;
  if (is_first) entry->number = 1 + first_result(costing, entry, question);
  uint32_t index = (uint32_t)entry->number - 1;
  if (is_first || oc_holds_anywhere(&costing->results.items[index]->reads)) return index;
  return result_in_place(costing, index, k, question);
}

uint32_t oc_result_for_step(oc_costing *costing, uint32_t step) {
  enum { FIXED_WORDS = 6 };
  const oc_plan *plan = costing->context->plan;
  const oc_step *it = oc_step_at(costing, step);
  const oc_node *node = it->node;
  const uint32_t *inputs = oc_step_links(plan, it);
  size_t room = FIXED_WORDS + 2 * (size_t)node->input_count + it->output_count;
  key k = {oc_pool_key(costing->context->pool, room), 0};
  add_word(&k, (uintptr_t)node->type);
  add_word(&k, (uintptr_t)node->attrs);
  add_word(&k, (uintptr_t)oc_hints_of(node));
  add_word(&k, (uintptr_t)(node->extra ? node->extra->device : NULL));
  add_word(&k, (uint64_t)node->input_count << 32 | (uint64_t)it->output_count << 1 | it->enters);
  for (uint32_t i = 0; i < node->input_count; i++) {
    const oc_value_state *state = &costing->states[inputs[i]];
    add_word(&k, (uintptr_t)plan->values.items[inputs[i]].tensor | state->weight);
    add_word(&k, (uintptr_t)state->layout);
  }
  for (uint32_t i = 0; i < it->output_count; i++)
    add_word(&k, (uintptr_t)plan->values.items[it->first_output + i].tensor);
  return look_up(costing, k, (oc_question){step, NULL});
}

/* Numbers a candidate's values in the order in which they are met. */
static uint64_t number_of(oc_costing *costing, uint32_t value, uint64_t first) {
  uint64_t *number = &costing->value_numbers[value];
  if (*number < first) *number = ++costing->last_value_number;
  return *number - first;
}

/* Equal candidates have equal ops, whose operands coincide at the same places and are used outside
 * alike. */
static void add_member(key *k, oc_costing *costing, oc_group group, uint32_t step, uint64_t first) {
  oc_plan *plan = costing->context->plan;
  const oc_step *it = oc_step_at(costing, step);
  add_word(k, (uintptr_t)oc_own_result(costing, step));
  for (uint32_t i = 0; i < it->node->input_count; i++)
    add_word(k, number_of(costing, oc_step_links(plan, it)[i], first));
  for (uint32_t value = it->first_output; value < it->first_output + it->output_count; value++)
    add_word(k, number_of(costing, value, first) << 1 | oc_used_outside(plan, group, value));
}

uint32_t oc_result_for_candidate(oc_costing *costing, const oc_candidate *candidate) {
  enum { FIXED_WORDS = 5 };
  oc_group group = candidate->group;
  size_t room = FIXED_WORDS;
  for (uint32_t i = 0; i < group.count; i++) {
    const oc_step *step = oc_step_at(costing, group.steps[i]);
    room += 1 + (size_t)step->node->input_count + step->output_count;
  }
  if (!costing->value_numbers)
    costing->value_numbers =
        OC_NEW(costing->scratch, uint64_t, costing->context->plan->values.count);

  key k = {oc_pool_key(costing->context->pool, room), 0};
  add_word(&k, 0); /* which no op's key starts with */
  add_word(&k, candidate->rule ? candidate->rule->number : 0);
  add_word(&k, candidate->start);
  add_word(&k, group.count);
  uint64_t first = costing->last_value_number + 1;
  for (uint32_t i = 0; i < group.count; i++) add_member(&k, costing, group, group.steps[i], first);
  return look_up(costing, k, (oc_question){group.steps[candidate->start], candidate});
}
