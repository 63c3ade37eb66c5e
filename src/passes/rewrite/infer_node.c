#include "passes/rewrite/infer_node.h"

#include "passes/infer/graph.h"
#include "passes/infer/op.h"
#include "script/protected_call.h"

void oc_node_inferrer_init(oc_node_inferrer *inferrer, oc_draft *draft, const oc_context *context) {
  *inferrer = (oc_node_inferrer){.draft = draft, .context = *context};
  const oc_bindings *bindings = oc_bindings_new(draft->arena, draft->program);
  oc_inference_init(&inferrer->inference, &inferrer->context, bindings, draft->arena);
}

static void cover_new_types(oc_node_inferrer *inferrer) {
  const oc_draft *draft = inferrer->draft;
  while (inferrer->op_rules.count < draft->program->op_types.entries.count)
    *OC_PUSH(draft->arena, inferrer->op_rules) = (oc_op_rules){0};
  inferrer->context.op_rules = inferrer->op_rules.items;
}

typedef struct request {
  oc_node_inferrer *inferrer;
  const oc_draft_node *node;
} request;

static void infer(void *argument) {
  const request *job = argument;
  oc_node_inferrer *inferrer = job->inferrer;
  const oc_draft *draft = inferrer->draft;
  oc_variables variables = {.pool = inferrer->context.pool};
  uint32_t count = oc_draft_use_count(job->node);
  OC_RESERVE(draft->arena, inferrer->inputs, count);
  for (uint32_t i = 0; i < count; i++) {
    const oc_tensor *type = draft->tensors.items[oc_draft_input(draft, job->node, i)].type;
    inferrer->inputs.items[i] = oc_resolve(&variables, type);
  }
  const oc_function no_function = {0};
  oc_shape_query query = {
      .node = &inferrer->node, .inputs = inferrer->inputs.items, .function = &no_function};
  oc_inferred result = oc_infer_op(&inferrer->inference, &variables, &query, 0);
  for (uint32_t i = 0; i < inferrer->node.output_count; i++) {
    oc_draft_tensor *output = &draft->tensors.items[job->node->first_output + i];
    output->type = oc_conclude(&variables, result.outputs[i]);
  }
}

void oc_infer_draft_node(void *data, uint32_t node) {
  oc_node_inferrer *inferrer = data;
  const oc_draft_node *it = oc_draft_node_at(inferrer->draft, node);
  bool runs_graph = it->extra.callee || oc_attr_has_graph(it->node.attrs);
  if (it->node.role != OC_OP || runs_graph) return;
  cover_new_types(inferrer);
  inferrer->node = it->node;
  inferrer->node.extra = &it->extra;
  oc_script *script = inferrer->context.script;
  opcost_status status = oc_nested_protected_call(script, infer, &(request){inferrer, it});
  if (status != OPCOST_OK) oc_fail(script->guard, status, "%s", script->guard->message);
}
