#include "passes/infer/outputs.h"

#include "passes/infer/given.h"
#include "passes/infer/profiled.h"

static const oc_tensor *output_of(const oc_inference *inference, const oc_shaping *shaping,
                                  uint32_t port) {
  bool is_given = shaping && port < shaping->count && shaping->outputs[port];
  return is_given ? shaping->outputs[port] : inference->unknown;
}

/* What the rule says once the inputs have their assumed sizes. */
static const oc_shaping *sized_shaping(const oc_op_facts *facts) {
  return facts->inputs_assumed ? facts->assumed : facts->shaping;
}

static const oc_tensor *ruled_output(const oc_inference *inference, const oc_op_facts *facts,
                                     uint32_t port) {
  const oc_context *context = inference->context;
  const oc_tensor *tensor = output_of(inference, facts->shaping, port);
  const oc_tensor *assumed = tensor->assumed;
  if (facts->inputs_assumed) assumed = NULL;
  if (facts->assumed) assumed = oc_tensor_assumed(output_of(inference, facts->assumed, port));
  if (!context->policy.sizing.assume_dims) assumed = NULL;
  return assumed == tensor->assumed ? tensor : oc_tensor_assume(context->pool, tensor, assumed);
}

static bool has_traced_shapes(const oc_node *node) {
  return oc_dialect_about(node->type->dialect)->traced_shapes;
}

static oc_trust trust_in(const oc_inference *inference, const oc_op_facts *facts,
                         const oc_tensor *inferred) {
  const oc_node *node = facts->query->node;
  /* With no rule, even a stale declaration is the best guess. */
  if (!facts->shaping) return OC_TRUST_GAPS;
  if (facts->change == OC_OTHER_SHAPE) return OC_TRUST_NOTHING;
  if (facts->change == OC_OTHER_DTYPE) return OC_TRUST_GAPS;
  if (node->extra && node->extra->declared_wins) return OC_TRUST_ALL;
  /* A file may declare the sizes that it was traced with, so an open input dim stays open. */
  bool is_assumed = facts->inputs_assumed && inferred->assumed && inferred->assumed->known;
  bool follows_inputs = is_assumed && inference->unbound.count > 0;
  bool needs_rank = inferred->rank == OC_UNKNOWN_RANK && has_traced_shapes(node);
  if (inference->contradicted || (follows_inputs && !needs_rank)) return OC_TRUST_NOTHING;
  return oc_program_trust(inference);
}

static bool is_set_by_rewrite(const oc_node_extra *extra) {
  return extra && (extra->declared_for || extra->declared_wins || extra->dtypes_win);
}

/* Whether data decides the output's size, so that a declared one is only what some run had. */
static bool declares_a_sample(const oc_inference *inference, const oc_op_facts *facts,
                              const oc_tensor *inferred) {
  const oc_node *node = facts->query->node;
  bool is_restated = is_set_by_rewrite(node->extra);
  if (inferred->known || is_restated || inference->bindings->program->typed) return false;
  if (!facts->shaping || !facts->inputs_sized) return false;
  if (!inference->context->policy.sizing.assume_dims) return false;
  if (has_traced_shapes(node)) return true;
  return inferred->assumed && !facts->inputs_assumed;
}

/* The declared numbers are only assumed. The rank holds, and so do dims that are bound by name. */
static const oc_tensor *with_sample(const oc_inference *inference, const oc_tensor *tensor,
                                    const oc_declared *declared, oc_trust trust) {
  oc_pool *pool = inference->context->pool;
  int64_t dims[OC_MAX_RANK];
  oc_tensor open = *declared->tensor;
  for (int i = 0; i < open.rank; i++) dims[i] = OC_UNKNOWN_DIM;
  open.dims = dims;
  open.value = NULL;
  oc_declared by_name = {.tensor = oc_tensor_intern(pool, &open), .dim_names = declared->dim_names};
  const oc_tensor *certain = oc_with_declared(inference, tensor, &by_name, trust);
  const oc_tensor *sample = oc_with_declared(inference, tensor, declared, trust);
  return oc_tensor_assume(pool, certain, oc_tensor_assumed(sample));
}

/* An edited node declares the type that its readers had, and the later declarations rest on it. */
static void check_edited_output(oc_inference *inference, const oc_node *node,
                                const oc_tensor *ruled, const oc_declared *declared) {
  const oc_tensor *stated =
      oc_with_declared(inference, inference->unknown, declared, OC_TRUST_GAPS);
  if (inference->contradicted || !oc_types_disagree(ruled, stated)) return;
  if (inference->bindings->program->typed)
    oc_fail(inference->scratch->guard, OPCOST_ERROR_ARGUMENT,
            "node '%s' gives %s, but the file's types are final, and its readers take %s: use a "
            "rewrite",
            node->name, oc_tensor_to_text(ruled).text, oc_tensor_to_text(stated).text);
  inference->contradicted = true;
}

static const oc_tensor *inferred_output(oc_inference *inference, const oc_op_facts *facts,
                                        uint32_t port) {
  const oc_node *node = facts->query->node;
  if (node->output_names && !*node->output_names[port]) return inference->absent;
  const oc_tensor *tensor = ruled_output(inference, facts, port);
  if (!node->declared || port >= node->output_count || !node->declared[port].tensor) return tensor;
  if (node->edited) check_edited_output(inference, node, tensor, &node->declared[port]);
  oc_trust trust = trust_in(inference, facts, tensor);
  if (declares_a_sample(inference, facts, tensor))
    tensor = with_sample(inference, tensor, &node->declared[port], trust);
  else
    tensor = oc_with_declared(inference, tensor, &node->declared[port], trust);
  return oc_with_set_dtype(inference, tensor, facts->query, port);
}

/* An op that is given only handles and scalars, such as an iterator or a queue, feeds the graph. */
static bool feeds_graph(const oc_shape_query *query) {
  for (uint32_t i = 0; i < query->node->input_count; i++)
    if (query->inputs[i]->rank > 0) return false;
  return true;
}

static bool changes_what_is_known(const oc_tensor *before, const oc_tensor *after) {
  if (before->value_known && before != after) return true;
  for (int i = 0; i < before->rank; i++)
    if (before->dims[i] >= 0 && (i >= after->rank || before->dims[i] != after->dims[i]))
      return true;
  return false;
}

static const oc_tensor *bound_tensor(oc_inference *inference, const oc_tensor *tensor,
                                     const oc_input_binding *binding, bool replaces) {
  const oc_tensor *bound = oc_given_tensor(inference->context->pool, tensor, binding, replaces);
  if (changes_what_is_known(tensor, bound)) inference->contradicted = true;
  return bound;
}

const oc_tensor *oc_settle_source(oc_inference *inference, const oc_graph *graph, uint32_t node,
                                  const oc_tensor *tensor) {
  oc_tensor_place place = {graph->id, {node, 0}};
  const oc_input_binding *binding = oc_inner_binding(inference->bindings, place);
  if (!binding) return tensor;
  return bound_tensor(inference, tensor, binding, graph->nodes.items[node].role == OC_WEIGHT);
}

static const oc_tensor *given_output(oc_inference *inference, const oc_shape_query *query,
                                     uint32_t port, const oc_tensor *tensor) {
  oc_tensor_place place = {query->graph, {query->index, port}};
  const oc_input_binding *binding = oc_inner_binding(inference->bindings, place);
  if (binding) tensor = bound_tensor(inference, tensor, binding, feeds_graph(query));
  return oc_profiled_output(inference, query, port, tensor);
}

static bool has_size(const oc_tensor *tensor) {
  return tensor->dtype == OC_UNKNOWN || oc_dtype_about(tensor->dtype)->bits > 0;
}

/* Whether the output would be unknown even if every earlier size were settled. */
static bool starts_unknown(const oc_inference *inference, const oc_op_facts *facts, uint32_t port,
                           const oc_tensor *tensor) {
  if (tensor->known || !has_size(tensor) || !facts->inputs_sized) return false;
  /* With no rule to ask, an unbound input is the likelier cause. */
  if (!facts->shaping) return !facts->inputs_assumed || !inference->unbound.count;
  const oc_shaping *sized = sized_shaping(facts);
  if (!sized || output_of(inference, sized, port)->known) return false;
  bool is_call = sized->bodies.count == 1 && sized->bodies.items[0].returns;
  return !is_call;
}

void oc_settle_outputs(oc_inferred *out, oc_inference *inference, oc_variables *variables,
                       const oc_op_facts *facts) {
  const oc_context *context = inference->context;
  const oc_node *node = facts->query->node;
  bool assumes = context->policy.sizing.assume_dims;
  out->outputs = OC_NEW(inference->scratch, const oc_tensor *, out->count);
  for (uint32_t port = 0; port < out->count; port++) {
    if (context->records) {
      out->outputs[port] = node->declared[port].tensor;
      continue;
    }
    const oc_tensor *inferred = inferred_output(inference, facts, port);
    const oc_tensor *tensor = given_output(inference, facts->query, port, inferred);
    if (tensor != inferred) out->given = true;
    tensor = oc_resolve(variables, tensor);
    if (assumes && starts_unknown(inference, facts, port, tensor)) out->starts_unknown = true;
    if (assumes && facts->inputs_sized && !oc_tensor_assumed(tensor)->known) {
      tensor = oc_tensor_assume_ones(context->pool, tensor);
      out->counts_as_one = true;
    }
    out->outputs[port] = tensor;
  }
  out->open_trips = assumes && oc_open_loop(sized_shaping(facts));
}
