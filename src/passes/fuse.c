/* Finds the chains of steps that fusion rules may join, and applies what those rules say. */
#include "passes/cost.h"

typedef struct chain {
  uint32_t steps[OC_LONGEST_FUSION];
  uint16_t inputs[OC_LONGEST_FUSION]; /* through which each is joined to the one before */
  uint32_t length;
} chain;

/* Adds the one step that reads the last one's first output, if there is such a step. */
static bool extend(chain *c, const oc_costing *costing) {
  oc_plan *plan = costing->context->plan;
  uint32_t last = c->steps[c->length - 1], value = plan->steps.items[last].first_output;
  if (!plan->steps.items[last].output_count || plan->values.items[value].fetched) return false;
  const oc_readers *consumers = oc_plan_consumers(plan);
  uint32_t first = consumers->starts[value], end = consumers->starts[value + 1];
  if (first == end || consumers->items[first] != consumers->items[end - 1]) return false;
  uint32_t next = consumers->items[first], input = 0;
  const oc_step *step = &plan->steps.items[next];
  if (next <= last || step->frame != plan->steps.items[last].frame ||
      costing->steps[next].fused_into != OC_NONE)
    return false;
  while (input < step->node->input_count && oc_step_links(plan, step)[input] != value) input++;
  if (input == step->node->input_count) return false;
  c->inputs[c->length] = (uint16_t)input;
  c->steps[c->length++] = next;
  return true;
}

/* Equal chains have equal ops, whose operands coincide at the same places. */
static const oc_answer *answer_for_chain(oc_costing *costing, const chain *c) {
  enum { MOST_OPERANDS = 64 };
  const oc_plan *plan = costing->context->plan;
  uint32_t operands[MOST_OPERANDS];
  uint64_t key[OC_LONGEST_FUSION + MOST_OPERANDS + 2] = {0}; /* no op's key starts with 0 */
  size_t words = 1, count = 0;
  for (uint32_t i = 0; i < c->length; i++) {
    const oc_step *step = &plan->steps.items[c->steps[i]];
    uint32_t inputs = step->node->input_count;
    if (count + inputs + step->output_count > MOST_OPERANDS) return NULL;
    key[words++] = UINT64_C(1) << 32 | costing->steps[c->steps[i]].answer;
    for (uint32_t k = 0; k < inputs + step->output_count; k++, count++) {
      operands[count] = k < inputs ? oc_step_links(plan, step)[k] : step->first_output + k - inputs;
      uint32_t earliest = 0;
      while (operands[earliest] != operands[count]) earliest++;
      key[words++] = earliest;
    }
  }
  return oc_answer_for(costing, key, words, c->steps, c->length);
}

void oc_fuse_chains(oc_costing *costing) {
  const oc_context *context = costing->context;
  for (uint32_t head = 0; !context->records && head < context->plan->steps.count; head++) {
    int longest = context->op_rules[context->plan->steps.items[head].node->type->id].longest_fusion;
    if (!longest || costing->steps[head].fused_into != OC_NONE) continue;
    chain c = {.steps = {head}, .length = 1};
    while ((int)c.length < longest && extend(&c, costing)) continue;
    const oc_answer *answer = c.length > 1 ? answer_for_chain(costing, &c) : NULL;
    if (!answer) continue;
    if (answer->fusion.has_work) costing->steps[head].answer = answer->index;
    for (size_t i = 1; i < answer->fusion.length; i++) {
      costing->steps[c.steps[i]].fused_into = head;
      costing->steps[c.steps[i]].fused_input = c.inputs[i];
    }
  }
}
