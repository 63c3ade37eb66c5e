#include "passes/weights.h"

#include <string.h>

static void add_weight(oc_plan *plan, const oc_context *context, const oc_node *node,
                       const oc_tensor *tensor, oc_weight weight) {
  const oc_sizing *sizing = &context->policy.sizing;
  if (tensor->dtype == OC_RESOURCE && tensor->held_count) tensor = tensor->held[0];
  context->script->blamed = node;
  weight.elements = oc_elements(plan->arena->guard, sizing, tensor);
  weight.bytes = oc_bytes(plan->arena->guard, sizing, tensor);
  context->script->blamed = NULL;
  *OC_PUSH(plan->arena, plan->weights) = weight;
}

/* The tensor of a node that is its dialect's constant op, if that is a parameter; else NULL. */
static const oc_tensor *constant_parameter(const oc_node *node) {
  const char *constant_op = oc_dialect_about(node->type->dialect)->constant_op;
  if (!constant_op || strcmp(node->type->name, constant_op) != 0) return NULL;
  const oc_attr *value = oc_attr_find(node->attrs, "value");
  if (!value || value->kind != OC_ATTR_TENSOR) return NULL;
  const oc_tensor *tensor = value->tensor;
  if (tensor->rank == 0 || tensor->dtype == OC_STRING) return NULL;
  return oc_is_parameter_dtype(tensor->dtype) ? tensor : NULL;
}

static void list_graph(oc_plan *plan, const oc_inference *inference, const oc_graph *graph,
                       const oc_placement *at) {
  const oc_bindings *bindings = inference->bindings;
  bool needed_only = bindings->fetches.count && graph == bindings->program->main;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    bool placed = at->instance && at->instance->nodes[i].outputs;
    if (needed_only && !placed) continue;
    if (node->role == OC_WEIGHT && node->declared->tensor) {
      oc_weight weight = {.value = placed ? at->nodes[i].first_value : OC_NONE,
                          .parameter = oc_is_parameter(node)};
      /* PyTorch says which weights are parameters, whatever their dtype. */
      if (bindings->program->trace) weight.parameter = !node->is_buffer;
      add_weight(plan, inference->context, node, node->declared->tensor, weight);
    }
    /* A constant op in the plan is counted by its cost rule. */
    const oc_tensor *constant = node->role == OC_OP && !placed ? constant_parameter(node) : NULL;
    if (constant)
      add_weight(plan, inference->context, node, constant,
                 (oc_weight){.value = OC_NONE, .parameter = true});
  }
}

void oc_list_weights(oc_plan *plan, const oc_inference *inference, const oc_placement *placements) {
  const oc_program *program = inference->bindings->program;
  for (size_t i = 0; i < program->graphs.count; i++) {
    if (inference->bindings->fetches.count && !placements[i].instance) continue;
    list_graph(plan, inference, program->graphs.items[i], &placements[i]);
  }
}
