#include "estimate/group.h"

bool oc_same_steps(oc_group a, oc_group b) {
  if (a.count != b.count) return false;
  for (uint32_t i = 0; i < a.count; i++)
    if (a.steps[i] != b.steps[i]) return false;
  return true;
}

bool oc_made_inside(const oc_plan *plan, oc_group group, uint32_t value) {
  return oc_position_in(group, plan->values.items[value].producer) != OC_NONE;
}

/* Each element is a number, or stands for a dim of some tensor. */
static bool needs_no_data(const oc_tensor *tensor) {
  for (uint32_t i = 0; i < tensor->value_count; i++) {
    const oc_element *element = &tensor->value[i];
    if (element->kind == OC_DIM && element->integer == OC_UNKNOWN_DIM) return false;
  }
  return tensor->value != NULL;
}

bool oc_is_folded(const oc_plan *plan, uint32_t step) {
  const oc_step *it = &plan->steps.items[step];
  for (uint32_t i = 0; i < it->output_count; i++)
    if (!needs_no_data(plan->values.items[it->first_output + i].tensor)) return false;
  return it->output_count > 0;
}

bool oc_used_outside(oc_plan *plan, oc_group group, uint32_t value) {
  if (plan->values.items[value].fetched) return true;
  const oc_readers *consumers = oc_plan_consumers(plan);
  for (uint32_t i = consumers->starts[value]; i < consumers->starts[value + 1]; i++) {
    uint32_t consumer = consumers->items[i];
    if (oc_position_in(group, consumer) == OC_NONE && !oc_is_folded(plan, consumer)) return true;
  }
  return false;
}

uint32_t oc_count_results(oc_plan *plan, oc_group group) {
  uint32_t results = 0;
  for (uint32_t member = 0; member < group.count; member++) {
    const oc_step *step = &plan->steps.items[group.steps[member]];
    for (uint32_t i = 0; i < step->output_count; i++)
      results += oc_used_outside(plan, group, step->first_output + i);
  }
  return results;
}
