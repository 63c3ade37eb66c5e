#include "passes/infer/op.h"

#include "passes/infer/outputs.h"
#include "script/protected_call.h"

enum { KEY_HEADER = 4 /* words of a memo key before the inputs */ };

/* An op whose type is a function of the model. */
static void call_function(oc_shaping *out, const oc_inference *inference,
                          const oc_shape_query *query) {
  oc_arena *arena = inference->context->pool->arena;
  const oc_node *node = query->node;
  oc_body body = {.graph = oc_callee(node), .times = 1, .returns = true};
  body.argument_count = body.graph->inputs.count;
  body.arguments = OC_NEW(arena, const oc_tensor *, body.argument_count);
  body.sources = OC_NEW(arena, uint32_t, body.argument_count);
  for (uint32_t i = 0; i < body.argument_count; i++) {
    bool given = i < node->input_count;
    body.arguments[i] = given ? query->inputs[i] : inference->absent;
    body.sources[i] = given ? i : OC_NONE;
  }
  query->infer(query, &body);
  out->outputs = body.results;
  out->count = (uint32_t)body.result_count;
  bool costed_whole = oc_rules_for(inference->context, node->type)->has_cost;
  if (!costed_whole) *OC_PUSH(arena, out->bodies) = body;
}

static oc_entry *memo_entry(oc_inference *inference, const oc_shape_query *query) {
  const oc_node *node = query->node;
  size_t count = oc_use_count(node);
  uint64_t *key = oc_pool_key(inference->context->pool, KEY_HEADER + count);
  key[0] = (uintptr_t)node->type;
  key[1] = (uintptr_t)node->attrs;
  key[2] = (uintptr_t)oc_callee(node);
  key[3] = node->output_names ? node->output_count : 0;
  for (size_t i = 0; i < count; i++) key[KEY_HEADER + i] = (uintptr_t)query->inputs[i];
  return oc_map_put(&inference->shapings, key, (KEY_HEADER + count) * sizeof *key, NULL);
}

/* What a body comes to also depends on the bindings, so a result that asked for one is not kept. */
static const oc_shaping *ask_rule(oc_inference *inference, const oc_shape_query *query,
                                  oc_entry *entry) {
  oc_arena *arena = inference->cached ? inference->cached->by_op.arena : inference->scratch;
  oc_shaping *shaping = OC_NEW(arena, oc_shaping, 1);
  oc_reads reads = {0};
  size_t bodies_before = inference->bodies_asked_for;
  if (oc_callee(query->node))
    call_function(shaping, inference, query);
  else
    oc_ask_shape(shaping, &reads, inference->context, query);
  oc_add_reads(&inference->reads, &reads);
  inference->reads.node |= reads.node;
  if (!oc_holds_anywhere(&reads)) return shaping;
  entry->constant = shaping;
  if (inference->bodies_asked_for == bodies_before)
    oc_add_to_cache(inference->cached, entry, shaping, &reads);
  return shaping;
}

static const oc_shaping *shaping_of(oc_inference *inference, const oc_shape_query *query) {
  oc_entry *entry = memo_entry(inference, query);
  if (entry->constant) return entry->constant;
  entry->constant = oc_find_cached(inference->cached, entry);
  if (!entry->constant) return ask_rule(inference, query, entry);
  oc_add_reads(&inference->reads, &inference->cached->reads);
  return entry->constant;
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

static bool has_assumed_input(const oc_shape_query *query) {
  for (size_t i = 0; i < oc_use_count(query->node); i++)
    if (query->inputs[i]->assumed) return true;
  return false;
}

/* The op's outputs if unknown dims had their assumed sizes. NULL if that changes no input, or if
 * the op cannot take such sizes, as a convolution cannot take an image of one pixel. */
static const oc_shaping *assumed_shaping(oc_inference *inference, const oc_shape_query *query) {
  if (!has_assumed_input(query)) return NULL;
  size_t count = oc_use_count(query->node);
  const oc_tensor **inputs = OC_NEW(inference->scratch, const oc_tensor *, count);
  for (size_t i = 0; i < count; i++) inputs[i] = oc_tensor_assumed(query->inputs[i]);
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

/* The value of a shape has variables for the dims that are unknown. */
static bool states_unknown_dim(const oc_tensor *tensor) {
  for (size_t i = 0; tensor->value && i < tensor->value_count; i++)
    if (tensor->value[i].kind == OC_DIM && tensor->value[i].integer < OC_UNKNOWN_DIM) return true;
  return false;
}

static bool has_sized_inputs(const oc_shape_query *query) {
  for (size_t i = 0; i < oc_use_count(query->node); i++) {
    const oc_tensor *input = oc_tensor_assumed(query->inputs[i]);
    if (!input->known || states_unknown_dim(input)) return false;
  }
  return true;
}

static double total_runs(const oc_shaping *shaping) {
  double runs = 0;
  for (size_t i = 0; i < shaping->bodies.count; i++) runs += (double)shaping->bodies.items[i].times;
  return runs;
}

/* A loop over a dim that is unknown makes as many trips as the dim's assumed size. */
static const oc_shaping *with_assumed_trips(const oc_inference *inference,
                                            const oc_op_facts *facts) {
  const oc_shaping *assumed = facts->assumed;
  if (!assumed || !oc_open_loop(facts->shaping)) return facts->shaping;
  if (total_runs(assumed) == total_runs(facts->shaping)) return facts->shaping;
  oc_shaping *joined = oc_copy(inference->scratch, facts->shaping, 1, sizeof *joined);
  size_t count = assumed->bodies.count;
  oc_body *bodies = oc_copy(inference->scratch, assumed->bodies.items, count, sizeof *bodies);
  for (size_t i = 0; i < count; i++)
    if (!bodies[i].guess) bodies[i].guess = "the trip count follows from an assumed size";
  joined->bodies.items = bodies;
  joined->bodies.count = count;
  return joined;
}

static bool uses_rule(const oc_inference *inference, const oc_node *node) {
  const oc_context *context = inference->context;
  if (node->extra && node->extra->settled) return false;
  bool has_rule = oc_rules_for(context, node->type)->has_shape || oc_callee(node);
  bool as_declared = inference->bindings->program->typed && context->policy.each_function;
  /* The file's types were written without the variable's shape, so only inference can use it. */
  if (inference->bindings->shapes_variable) as_declared = false;
  return has_rule && !as_declared && !context->records;
}

static uint32_t count_outputs(const oc_op_facts *facts, uint32_t ports) {
  const oc_node *node = facts->query->node;
  uint32_t count = node->output_count;
  if (node->output_names) return count;
  if (ports > count) count = ports;
  if (facts->shaping && facts->shaping->count > count) count = facts->shaping->count;
  return count;
}

static void learn_from(oc_variables *variables, const oc_shaping *shaping) {
  oc_new_own_variables(variables, shaping ? shaping->own_variables : 0);
  for (size_t i = 0; shaping && i < shaping->equations.count; i++) {
    oc_equation equation = shaping->equations.items[i];
    oc_equate(variables, equation.a, equation.b);
  }
}

static bool are_plain(const oc_tensor *const *tensors, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const oc_tensor *tensor = tensors[i];
    if (tensor->absent) continue;
    if (!tensor->known || tensor->open || tensor->assumed || oc_is_handle(tensor->dtype))
      return false;
  }
  return true;
}

/* Readers may pick one of several outputs by the name that the rule gives it. */
static bool is_isolated(const oc_shape_query *query, const oc_inferred *result) {
  const oc_shaping *shaping = result->shaping;
  if (shaping && (shaping->bodies.count || shaping->name_count > 1)) return false;
  return are_plain(query->inputs, oc_use_count(query->node)) &&
         are_plain(result->outputs, result->count);
}

oc_inferred oc_infer_op(oc_inference *inference, oc_variables *variables,
                        const oc_shape_query *query, uint32_t ports) {
  const oc_node *outer = inference->current;
  const oc_node *node = inference->current = query->node;
  oc_op_facts facts = {.query = query,
                       .change = oc_change_of_inputs(node, query->inputs),
                       .inputs_assumed = has_assumed_input(query),
                       .inputs_sized = has_sized_inputs(query)};
  if (uses_rule(inference, node)) {
    facts.shaping = shaping_of(inference, query);
    facts.assumed = assumed_shaping(inference, query);
  }
  learn_from(variables, facts.shaping);

  oc_inferred result = {.shaping = with_assumed_trips(inference, &facts),
                        .count = count_outputs(&facts, ports)};
  oc_settle_outputs(&result, inference, variables, &facts);
  result.stale = !facts.shaping && facts.change != OC_SAME_TYPE;
  result.isolated = is_isolated(query, &result);
  inference->current = outer;
  return result;
}
