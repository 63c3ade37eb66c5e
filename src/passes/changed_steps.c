#include "passes/changed_steps.h"

#include "estimate/group.h"

bool oc_add_changed_step(oc_changed_steps *changed, uint32_t step) {
  if (oc_position_in((oc_group){changed->items, changed->count}, step) != OC_NONE) return true;
  if (changed->count == OC_MOST_CHANGED_STEPS) return false;
  uint32_t place = changed->count++;
  for (; place > 0 && changed->items[place - 1] > step; place--)
    changed->items[place] = changed->items[place - 1];
  changed->items[place] = step;
  return true;
}

bool oc_add_readers(oc_changed_steps *changed, oc_plan *plan, uint32_t step) {
  const oc_step *producer = &plan->steps.items[step];
  const oc_readers *consumers = oc_plan_consumers(plan);
  uint32_t end = consumers->starts[producer->first_output + producer->output_count];
  for (uint32_t i = consumers->starts[producer->first_output]; i < end; i++) {
    uint32_t reader = consumers->items[i];
    if (reader <= step || plan->steps.items[reader].enters) return false;
    if (!oc_add_changed_step(changed, reader)) return false;
  }
  return true;
}
