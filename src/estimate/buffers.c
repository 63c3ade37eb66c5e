#include "estimate/buffers.h"

#include "estimate/border.h"

/* A loop's output has no memory of its own if it is a container, or if it came from outside and
 * the body only passed it on, as it does a weight or a cache that is updated in place. */
static bool shares_result(const oc_estimate *estimate, const oc_step *loop,
                          const oc_value *output) {
  if (!output->result) return false;
  const oc_tensor *result = estimate->plan->values.items[output->result].tensor;
  if (oc_is_handle(output->tensor->dtype)) return oc_is_handle(result->dtype);
  bool is_stacked = output->tensor->rank != result->rank;
  return !is_stacked && estimate->buffers[output->result].root < loop->first_inner;
}

/* The earlier value that this one is a view of, or OC_NONE. */
static uint32_t viewed(const oc_estimate *estimate, uint32_t index) {
  const oc_value *value = &estimate->plan->values.items[index];
  if (value->same_as != OC_NONE || value->producer == OC_NONE) return value->same_as;
  const oc_step *step = &estimate->plan->steps.items[value->producer];
  if (shares_result(estimate, step, value)) return value->result;
  const oc_line *line = &estimate->lines[value->producer];
  uint32_t port = index - step->first_output;
  uint32_t input = line->work->outputs[port].alias;
  bool joins_producer = line->fused_into != OC_NONE && line->work->fused_into != OC_NONE;
  if (port == 0 && joins_producer) input = line->work->fused_into;
  if (input == OC_NONE) return OC_NONE;
  uint32_t source = oc_step_links(estimate->plan, step)[input];
  return source < index ? source : OC_NONE; /* not back along a loop */
}

static int64_t own_bytes(const oc_estimate *estimate, uint32_t index) {
  const oc_value *value = &estimate->plan->values.items[index];
  if (value->producer != OC_NONE) {
    uint32_t port = index - estimate->plan->steps.items[value->producer].first_output;
    return estimate->lines[value->producer].work->outputs[port].allocated;
  }
  if (!value->node || value->node->role == OC_WEIGHT) return 0;
  return oc_bytes(estimate->arena->guard, &estimate->policy.sizing, value->tensor);
}

/* What fused ops pass to each other takes no memory. */
static void keep_only_results(const oc_estimate *estimate, const oc_line *line) {
  const oc_plan *plan = estimate->plan;
  for (uint32_t member = 0; member < line->fused->count; member++) {
    const oc_step *step = &plan->steps.items[line->fused->steps[member]];
    for (uint32_t i = 0; i < step->output_count; i++)
      estimate->buffers[step->first_output + i].bytes = 0;
  }
  const oc_border *border = &line->work->border;
  for (size_t i = 0; i < border->crossings.count; i++) {
    if (!border->crossings.items[i].written) continue;
    uint32_t value = oc_crossing_value(plan, *line->fused, &border->crossings.items[i]);
    uint32_t root = estimate->buffers[value].root; /* another value, if the op works in place */
    if (oc_made_inside(plan, *line->fused, root))
      estimate->buffers[root].bytes = own_bytes(estimate, root);
  }
}

void oc_assign_buffers(oc_estimate *estimate) {
  oc_buffer *buffers = estimate->buffers;
  for (uint32_t i = 0; i < estimate->plan->values.count; i++) {
    uint32_t source = viewed(estimate, i);
    buffers[i].root = source == OC_NONE ? i : buffers[source].root;
    if (source == OC_NONE) buffers[i].bytes = own_bytes(estimate, i);
  }
  for (size_t i = 0; i < estimate->plan->steps.count; i++)
    if (estimate->lines[i].fused) keep_only_results(estimate, &estimate->lines[i]);
}
