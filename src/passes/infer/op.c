/* The outputs of one op: what its shape rule says, for the real dims and for the assumed ones. */
#include "passes/infer/inference.h"

enum { KEY_HEADER = 4 };

static const oc_graph *callee_of(const oc_node *node) {
  return node->extra ? node->extra->callee : NULL;
}

/* An op whose type is a function of the model. */
static void call_function(oc_shaping *out, const oc_inference *inference,
                          const oc_shape_query *query) {
  oc_arena *arena = inference->context->pool->arena;
  const oc_node *node = query->node;
  oc_body body = {.graph = callee_of(node), .times = 1, .returns = true};
  body.argument_count = body.graph->inputs.count;
  body.arguments = OC_NEW(arena, const oc_tensor *, body.argument_count);
  body.sources = OC_NEW(arena, uint32_t, body.argument_count);
  for (uint32_t i = 0; i < body.argument_count; i++) {
    body.arguments[i] = i < node->input_count ? query->inputs[i] : inference->absent;
    body.sources[i] = i < node->input_count ? i : OC_NONE;
  }
  oc_infer_body(query, &body);
  out->outputs = body.results;
  out->count = (uint32_t)body.result_count;
  if (!oc_rules_for(inference->context, node->type)->has_cost) *OC_PUSH(arena, out->bodies) = body;
}

static oc_entry *memo_entry(oc_inference *inference, const oc_shape_query *query) {
  const oc_node *node = query->node;
  size_t count = node->input_count + node->capture_count;
  uint64_t *key = oc_pool_key(inference->context->pool, KEY_HEADER + count);
  key[0] = (uintptr_t)node->type;
  key[1] = (uintptr_t)node->attrs;
  key[2] = (uintptr_t)callee_of(node);
  key[3] = node->output_names ? node->output_count : 0;
  for (size_t i = 0; i < count; i++) key[KEY_HEADER + i] = (uintptr_t)query->inputs[i];
  return oc_map_put(&inference->shapings, key, (KEY_HEADER + count) * sizeof *key, NULL);
}

static const oc_shaping *shaping_of(oc_inference *inference, const oc_shape_query *query) {
  oc_entry *entry = memo_entry(inference, query);
  if (entry->constant) return entry->constant;
  oc_shaping *shaping = OC_NEW(inference->scratch, oc_shaping, 1);
  oc_reads reads = {0};
  if (callee_of(query->node))
    call_function(shaping, inference, query);
  else
    oc_ask_shape(shaping, &reads, inference->context, query);
  oc_add_reads(&inference->reads, &reads);
  if (!reads.node && !reads.function) entry->constant = shaping;
  return shaping;
}

typedef struct assumption {
  oc_inference *inference;
  oc_shape_query query;
  const oc_shaping *shaping;
} assumption;

static void ask_with_assumed(void *argument) {
  assumption *job = argument;
  job->shaping = shaping_of(job->inference, &job->query);
}

/* NULL if no input has an assumed self, or the op cannot take such sizes: an image of one pixel. */
static const oc_shaping *assumed_shaping(oc_inference *inference, const oc_shape_query *query) {
  size_t count = query->node->input_count + query->node->capture_count, first = 0;
  while (first < count && !query->inputs[first]->assumed) first++;
  if (first == count) return NULL;
  const oc_tensor **inputs = OC_NEW(inference->scratch, const oc_tensor *, count);
  for (size_t i = 0; i < count; i++)
    inputs[i] = query->inputs[i]->assumed ? query->inputs[i]->assumed : query->inputs[i];
  assumption job = {inference, *query, NULL};
  job.query.inputs = inputs;
  job.shaping = memo_entry(inference, &job.query)->constant;
  if (job.shaping) return job.shaping;
  oc_script *script = inference->context->script;
  opcost_status status = oc_nested_protected_call(script, ask_with_assumed, &job);
  if (status != OPCOST_OK && status != OPCOST_ERROR_RULE)
    oc_fail(script->guard, status, "%s", script->guard->message);
  return job.shaping;
}

static const oc_tensor *output_of(const oc_shaping *shaping, uint32_t port) {
  return shaping && port < shaping->count ? shaping->outputs[port] : NULL;
}

static const oc_tensor *settle(const oc_inference *inference, const oc_node *node, uint32_t port,
                               const oc_shaping *shaping, const oc_shaping *assumed) {
  if (node->output_names && !*node->output_names[port]) return inference->absent;
  const oc_tensor *tensor = output_of(shaping, port);
  if (!tensor) tensor = inference->unknown;
  if (output_of(assumed, port))
    tensor = oc_tensor_assume(inference->context->pool, tensor, output_of(assumed, port));
  /* A file may declare the sizes that it was traced with, so an open input dim stays open. */
  bool follows_inputs = tensor->assumed && tensor->assumed->known;
  bool doubtful = shaping && (inference->contradicted || follows_inputs);
  if (!node->declared || port >= node->output_count || doubtful) return tensor;
  return oc_with_declared(inference, tensor, &node->declared[port]);
}

static bool has_rule(const oc_inference *inference, const oc_node *node) {
  const oc_context *context = inference->context;
  bool ruled = oc_rules_for(context, node->type)->has_shape || callee_of(node);
  bool as_declared = inference->bindings->program->typed && context->policy.each_function;
  return ruled && !as_declared && !context->records;
}

void oc_infer_op(oc_inferred *out, oc_inference *inference, oc_variables *variables,
                 const oc_shape_query *query, uint32_t ports) {
  const oc_node *node = query->node;
  const oc_shaping *shaping = has_rule(inference, node) ? shaping_of(inference, query) : NULL;
  const oc_shaping *assumed = shaping ? assumed_shaping(inference, query) : NULL;
  uint32_t count = node->output_count;
  if (!node->output_names && ports > count) count = ports;
  if (!node->output_names && shaping && shaping->count > count) count = shaping->count;
  oc_new_own_variables(variables, shaping ? shaping->own_variables : 0);
  for (size_t i = 0; shaping && i < shaping->equations.count; i++)
    oc_equate(variables, shaping->equations.items[i].a, shaping->equations.items[i].b);

  *out = (oc_inferred){OC_NEW(inference->scratch, const oc_tensor *, count), shaping, count, 0};
  for (uint32_t i = 0; i < count; i++)
    out->outputs[i] = inference->context->records
                          ? node->declared[i].tensor
                          : oc_resolve(variables, settle(inference, node, i, shaping, assumed));
}
