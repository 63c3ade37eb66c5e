#include "estimate/parameters.h"

#include "base/checked.h"

typedef struct parameters {
  int64_t count, bytes;
} parameters;

/* The value that this one is, outside all the bodies that it was passed into or out of. */
static uint32_t outermost(const oc_plan *plan, uint32_t value) {
  while (plan->values.items[value].same_as != OC_NONE) value = plan->values.items[value].same_as;
  return value;
}

/* The value that owns this one's memory. */
static uint32_t owner_of(const oc_estimate *estimate, uint32_t value) {
  const oc_plan *plan = estimate->plan;
  for (;;) {
    value = outermost(plan, value);
    uint32_t producer = plan->values.items[value].producer;
    if (producer == OC_NONE) return value;
    const oc_step *step = &plan->steps.items[producer];
    uint32_t alias = estimate->lines[producer].work->outputs[value - step->first_output].alias;
    if (alias == OC_NONE || oc_step_links(plan, step)[alias] >= value) return value;
    value = oc_step_links(plan, step)[alias];
  }
}

/* Only the op that reads a packed tensor knows how many values it holds. */
static void note_packed(const oc_estimate *estimate, parameters *by_value) {
  const oc_plan *plan = estimate->plan;
  for (size_t index = 0; index < plan->steps.count; index++) {
    const oc_step *step = &plan->steps.items[index];
    const oc_operand *inputs = estimate->lines[index].work->inputs;
    for (uint32_t i = 0; i < step->node->input_count; i++) {
      if (!inputs[i].packed) continue;
      uint32_t owner = owner_of(estimate, oc_step_links(plan, step)[i]);
      by_value[owner].count = inputs[i].packed;
    }
  }
}

static void add_to_totals(oc_estimate *estimate, parameters held, int64_t persistent_bytes) {
  oc_guard *guard = estimate->arena->guard;
  opcost_totals *totals = &estimate->totals;
  totals->params = oc_add(guard, totals->params, held.count, "the count of parameters");
  totals->param_bytes =
      oc_add(guard, totals->param_bytes, held.bytes, "the size of the parameters");
  totals->persistent_bytes =
      oc_add(guard, totals->persistent_bytes, persistent_bytes, "the persistent memory");
}

static void count_weight(oc_estimate *estimate, const oc_weight *weight, parameters *by_value) {
  parameters unread = {0};
  parameters *held = weight->value == OC_NONE ? &unread : &by_value[weight->value];
  bool is_packed = held->count > 0;
  if (weight->parameter && !is_packed) held->count = weight->elements;
  if (weight->parameter || is_packed) held->bytes = weight->bytes;
  add_to_totals(estimate, *held, weight->bytes);
}

static int64_t persistent_bytes(const oc_estimate *estimate, const oc_step *step,
                                const oc_work *work) {
  if (estimate->policy.schedule == OC_SCHEDULE_ORDER) return work->persistent_bytes;
  int64_t bytes = 0;
  for (size_t i = 0; i < step->output_count; i++)
    bytes =
        oc_add(estimate->arena->guard, bytes, work->outputs[i].bytes, "the size of the outputs");
  return bytes;
}

static void count_persistent_op(oc_estimate *estimate, size_t index, const parameters *by_value) {
  const oc_step *step = &estimate->plan->steps.items[index];
  oc_line *line = &estimate->lines[index];
  int64_t bytes = persistent_bytes(estimate, step, line->work);
  int64_t packed = step->output_count ? by_value[step->first_output].count : 0;
  line->params = packed ? packed : line->work->params;
  if (line->params) line->param_bytes = bytes;
  add_to_totals(estimate, (parameters){line->params, line->param_bytes}, bytes);
}

/* An op whose outputs do not stay may hold weights that are no tensors, such as scales. */
static void count_own_weights(oc_estimate *estimate, size_t index) {
  oc_line *line = &estimate->lines[index];
  if (!line->work->persistent_bytes) return;
  line->param_bytes = line->work->persistent_bytes;
  add_to_totals(estimate, (parameters){.bytes = line->param_bytes}, line->param_bytes);
}

/* Moves the weights that the step reads from `by_value` to its line. The totals have them all, so
 * the sums cannot overflow. */
static void claim_weights(oc_estimate *estimate, size_t index, parameters *by_value) {
  const oc_plan *plan = estimate->plan;
  const oc_step *step = &plan->steps.items[index];
  oc_line *line = &estimate->lines[index];
  for (uint32_t i = 0; i < step->use_count; i++) {
    uint32_t value = outermost(plan, oc_step_links(plan, step)[i]);
    if (plan->values.items[value].producer != OC_NONE || !by_value[value].bytes) continue;
    line->params += by_value[value].count;
    line->param_bytes += by_value[value].bytes;
    by_value[value] = (parameters){0};
  }
}

void oc_count_parameters(oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  oc_arena *scratch = oc_arena_child(estimate->arena);
  parameters *by_value = OC_NEW(scratch, parameters, plan->values.count);
  if (estimate->has_packed) note_packed(estimate, by_value);
  for (size_t i = 0; i < plan->weights.count; i++)
    count_weight(estimate, &plan->weights.items[i], by_value);
  for (size_t i = 0; i < plan->steps.count; i++) {
    const oc_line *line = &estimate->lines[i];
    bool first_copy = !plan->steps.items[i].frame->repeat;
    if (line->work->persistent && first_copy) count_persistent_op(estimate, i, by_value);
    if (!line->work->persistent && first_copy) count_own_weights(estimate, i);
    if (plan->weights.count && !line->dropped) claim_weights(estimate, i, by_value);
  }
  oc_arena_free(scratch);
}
