#include "passes/variable_inputs.h"

#include <string.h>

static bool is_handle(const oc_tensor *tensor) { return tensor->dtype == OC_RESOURCE; }

/* A handle may also be a table's or an iterator's. Only the ops that use it tell. */
static bool uses_variables(const oc_step *step) {
  const char *op = step->node->type->name;
  return strstr(op, "Variable") || strncmp(op, "Resource", strlen("Resource")) == 0;
}

/* The earlier value that a handle is passed on from, or OC_NONE. */
static uint32_t source_of(const oc_plan *plan, uint32_t index) {
  const oc_value *value = &plan->values.items[index];
  if (value->same_as != OC_NONE || value->producer == OC_NONE) return value->same_as;
  const oc_step *step = &plan->steps.items[value->producer];
  uint32_t port = index - step->first_output;
  if (step->enters || port >= step->node->input_count) return OC_NONE;
  uint32_t input = oc_step_links(plan, step)[port];
  return input < index ? input : OC_NONE;
}

/* By value: the model's input that it is, if it is such a handle; else OC_NONE. */
static uint32_t *trace_handles(oc_arena *arena, const oc_plan *plan) {
  uint32_t *origins = OC_NEW(arena, uint32_t, plan->values.count);
  for (uint32_t i = 0; i < plan->values.count; i++) {
    const oc_value *value = &plan->values.items[i];
    origins[i] = OC_NONE;
    if (!is_handle(value->tensor)) continue;
    uint32_t source = source_of(plan, i);
    if (value->fed)
      origins[i] = i;
    else if (source != OC_NONE)
      origins[i] = origins[source];
  }
  return origins;
}

/* For a handle that does not say: the dtype of what the step reads from it, or writes to it. */
static oc_dtype dtype_in_use(const oc_plan *plan, const oc_step *step) {
  uint32_t value = oc_step_links(plan, step)[step->node->input_count - 1];
  if (step->output_count) value = step->first_output;
  return plan->values.items[value].tensor->dtype;
}

static bool is_model_input(const oc_program *program, const oc_node *node) {
  const oc_node *nodes = program->main->nodes.items;
  for (size_t i = 0; i < program->feeds.count; i++)
    if (&nodes[program->feeds.items[i].edge.node] == node) return true;
  return false;
}

static void list_variable(oc_plan *plan, oc_inference *inference, uint32_t handle,
                          const oc_step *user) {
  const oc_context *context = inference->context;
  const oc_value *value = &plan->values.items[handle];
  if (!is_model_input(inference->bindings->program, value->node)) return;
  if (!value->tensor->held_count || !value->tensor->held[0]->known) {
    opcost_unbound_dim whole_shape = {value->node->name, NULL, OC_UNKNOWN_RANK};
    *OC_PUSH(context->pool->arena, inference->unbound) = whole_shape;
    return;
  }
  oc_tensor variable = *value->tensor->held[0];
  if (variable.dtype == OC_UNKNOWN) variable.dtype = dtype_in_use(plan, user);
  oc_guard *guard = plan->arena->guard;
  oc_weight weight = {.elements = oc_elements(guard, &context->policy.sizing, &variable),
                      .bytes = oc_bytes(guard, &context->policy.sizing, &variable),
                      .value = handle,
                      .parameter = true};
  *OC_PUSH(plan->arena, plan->weights) = weight;
}

static bool takes_handles(const oc_plan *plan) {
  for (size_t i = 0; i < plan->values.count; i++)
    if (plan->values.items[i].fed && is_handle(plan->values.items[i].tensor)) return true;
  return false;
}

void oc_list_variable_inputs(oc_plan *plan, oc_inference *inference) {
  if (plan->records || !takes_handles(plan)) return;
  const uint32_t *origins = trace_handles(inference->scratch, plan);
  const oc_step **users = OC_NEW(inference->scratch, const oc_step *, plan->values.count);
  for (size_t i = plan->steps.count; i--;) {
    const oc_step *step = &plan->steps.items[i];
    if (!uses_variables(step)) continue;
    for (uint32_t input = 0; input < step->node->input_count; input++) {
      uint32_t handle = origins[oc_step_links(plan, step)[input]];
      if (handle != OC_NONE) users[handle] = step;
    }
  }
  for (uint32_t handle = 0; handle < plan->values.count; handle++)
    if (users[handle]) list_variable(plan, inference, handle, users[handle]);
}
