#include "passes/cost/results.h"

#include "passes/cost/fused_work.h"
#include "script/ask_cost.h"

/* The words that tell ops apart. It has room for one more than it needs. */
typedef struct key {
  uint64_t *words;
  size_t count;
} key;

static void add_word(key *k, uint64_t word) { k->words[k->count++] = word; }

static void give_operands(oc_work *work, oc_arena *arena, const oc_costing *costing,
                          oc_group group) {
  size_t inputs = 0;
  size_t outputs = 0;
  for (uint32_t i = 0; i < group.count; i++) {
    const oc_step *step = oc_step_at(costing, group.steps[i]);
    if (step->node->input_count > inputs) inputs = step->node->input_count;
    if (step->output_count > outputs) outputs = step->output_count;
  }
  work->inputs = OC_NEW(arena, oc_operand, inputs + outputs);
  work->outputs = work->inputs + inputs;
}

static oc_candidate copy_candidate(oc_arena *arena, const oc_candidate *candidate) {
  oc_candidate copy = *candidate;
  copy.group.steps = oc_copy(arena, copy.group.steps, copy.group.count, sizeof *copy.group.steps);
  return copy;
}

oc_result *oc_new_result(oc_arena *arena, const oc_costing *costing, uint32_t step,
                         const oc_candidate *candidate) {
  oc_result *result = OC_NEW(arena, oc_result, 1);
  oc_group group = candidate ? candidate->group : (oc_group){&step, 1};
  result->step = step;
  give_operands(&result->work, arena, costing, group);
  if (!candidate) return result;
  result->candidate = copy_candidate(arena, candidate);
  result->fusion.positions = OC_NEW(arena, uint32_t, group.count);
  return result;
}

void oc_evaluate(oc_result *result, oc_arena *arena, const oc_costing *costing, int trace) {
  oc_context *context = costing->context;
  context->work_arena = arena;
  result->reads = (oc_reads){0};
  if (result->candidate.group.count)
    oc_evaluate_fusion(result, arena, costing, trace);
  else
    oc_ask_cost(&result->work, &result->reads, context, result->step, trace);
}

oc_result *oc_detach_result(const oc_costing *costing, const oc_result *kept) {
  const oc_candidate *candidate = kept->candidate.group.count ? &kept->candidate : NULL;
  oc_result *own = oc_new_result(costing->arena, costing, kept->step, candidate);
  own->index = kept->index;
  costing->results.items[own->index] = own;
  return own;
}

static oc_result *list_result(oc_costing *costing, oc_result *result) {
  result->index = (uint32_t)costing->results.count;
  *OC_PUSH(costing->arena, costing->results) = result;
  return result;
}

static oc_result *add_result(oc_costing *costing, uint32_t step, const oc_candidate *candidate) {
  oc_arena *arena = costing->kept ? costing->kept->by_op.arena : costing->arena;
  oc_result *result = oc_new_result(arena, costing, step, candidate);
  oc_evaluate(result, arena, costing, 0);
  if (costing->kept) result->kept = result;
  return list_result(costing, result);
}

/* The copy is for other steps, and shares the arrays of the work. */
static oc_result *add_copy(oc_costing *costing, const oc_result *kept, uint32_t step,
                           const oc_candidate *candidate) {
  oc_result *copy = oc_copy(costing->arena, kept, 1, sizeof *kept);
  copy->step = step;
  if (candidate) copy->candidate = copy_candidate(costing->arena, candidate);
  return list_result(costing, copy);
}

/* The result for the first op of its kind in this analysis. */
static oc_result *first_result(oc_costing *costing, const oc_entry *entry, uint32_t step,
                               const oc_candidate *candidate) {
  const oc_result *kept = oc_find_kept(costing->kept, entry);
  if (kept) return add_copy(costing, kept, step, candidate);
  oc_result *result = add_result(costing, step, candidate);
  bool holds_anywhere = !result->reads.node && !result->reads.function;
  if (holds_anywhere) oc_keep_result(costing->kept, entry, result, &result->reads);
  return result;
}

static const oc_result *look_up(oc_costing *costing, key k, uint32_t step,
                                const oc_candidate *candidate) {
  const oc_function *function = oc_step_at(costing, step)->frame->function;
  oc_entry *entry = oc_map_put(&costing->by_op, k.words, k.count * sizeof *k.words, NULL);
  if (!entry->pointer) return entry->pointer = first_result(costing, entry, step, candidate);
  for (;;) {
    const oc_result *result = entry->pointer;
    /* A result that read its node or its function holds only there. */
    if (result->reads.node) return add_result(costing, step, candidate);
    bool same_function = oc_step_at(costing, result->step)->frame->function == function;
    if (!result->reads.function || same_function) return result;
    add_word(&k, (uintptr_t)function);
    entry = oc_map_put(&costing->by_op, k.words, k.count * sizeof *k.words, NULL);
    if (!entry->pointer) return entry->pointer = add_result(costing, step, candidate);
  }
}

const oc_result *oc_result_for_step(oc_costing *costing, uint32_t step) {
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
  return look_up(costing, k, step, NULL);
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
  const oc_result *own = oc_own_result(costing, step);
  add_word(k, (uintptr_t)(own->kept ? own->kept : own));
  for (uint32_t i = 0; i < it->node->input_count; i++)
    add_word(k, number_of(costing, oc_step_links(plan, it)[i], first));
  for (uint32_t value = it->first_output; value < it->first_output + it->output_count; value++)
    add_word(k, number_of(costing, value, first) << 1 | oc_used_outside(plan, group, value));
}

const oc_result *oc_result_for_candidate(oc_costing *costing, const oc_candidate *candidate) {
  enum { FIXED_WORDS = 5 };
  oc_group group = candidate->group;
  size_t room = FIXED_WORDS;
  for (uint32_t i = 0; i < group.count; i++) {
    const oc_step *step = oc_step_at(costing, group.steps[i]);
    room += 1 + (size_t)step->node->input_count + step->output_count;
  }
  if (!costing->value_numbers)
    costing->value_numbers = OC_NEW(costing->arena, uint64_t, costing->context->plan->values.count);

  key k = {oc_pool_key(costing->context->pool, room), 0};
  add_word(&k, 0); /* which no op's key starts with */
  add_word(&k, candidate->rule ? candidate->rule->number : 0);
  add_word(&k, candidate->start);
  add_word(&k, group.count);
  uint64_t first = costing->last_value_number + 1;
  for (uint32_t i = 0; i < group.count; i++) add_member(&k, costing, group, group.steps[i], first);
  return look_up(costing, k, group.steps[candidate->start], candidate);
}
