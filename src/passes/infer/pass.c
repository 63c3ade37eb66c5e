#include "passes/infer/pass.h"

#include "passes/infer/declared.h"
#include "passes/infer/feeds.h"
#include "passes/infer/op.h"
#include "passes/infer/outputs.h"

/* Loops and calls infer some nodes many times. */
enum { MOST_NODES_INFERRED = 4 * OC_MAX_NODES };

static const oc_tensor *tensor_at(oc_pass *p, oc_edge edge, const char *port_name) {
  if (edge.node == OC_NONE) return p->inference->absent;
  const oc_inferred *producer = &p->instance->nodes[edge.node];
  uint32_t port = oc_port(p->instance, edge, port_name);
  if (port >= producer->count)
    oc_fail(p->inference->scratch->guard, OPCOST_ERROR_INPUT, "node '%s' has no output %u",
            p->instance->graph->nodes.items[edge.node].name, port);
  const oc_tensor *tensor = producer->outputs[port];
  return p->variables.learnt ? oc_resolve(&p->variables, tensor) : tensor;
}

static const oc_tensor *tensor_from_last_pass(oc_pass *p, oc_edge edge) {
  if (p->give_up_on_loops) return p->inference->unknown;
  bool loop_is_closed = p->earlier && p->stages[edge.node] <= p->stage;
  if (!loop_is_closed || edge.port >= p->earlier[edge.node].count) return p->inference->absent;
  return oc_resolve(&p->variables, p->earlier[edge.node].outputs[edge.port]);
}

static const oc_tensor *input_tensor(oc_pass *p, const oc_node *node, uint32_t input) {
  oc_edge edge = node->edges[input];
  if (oc_is_back_edge(p->instance->graph, node, edge)) return tensor_from_last_pass(p, edge);
  return tensor_at(p, edge, oc_port_name(node, input));
}

static oc_source source_of(void *pass, const oc_node *node, uint32_t input) {
  oc_pass *p = pass;
  const oc_graph *graph = p->instance->graph;
  oc_source source = {.tensor = input_tensor(p, node, input), .edge = node->edges[input]};
  if (source.edge.node == OC_NONE || oc_is_back_edge(graph, node, source.edge)) return source;
  const oc_node *producer = &graph->nodes.items[source.edge.node];
  bool was_asked = p->instance->nodes[source.edge.node].shaping != NULL;
  if (was_asked) source.node = producer;
  source.edge.port = oc_port(p->instance, source.edge, oc_port_name(node, input));
  return source;
}

static void infer_op(oc_pass *p, uint32_t index) {
  const oc_node *node = &p->instance->graph->nodes.items[index];
  uint32_t count = oc_use_count(node);
  OC_RESERVE(p->inference->scratch, p->inputs, count);
  for (uint32_t i = 0; i < count; i++) p->inputs.items[i] = input_tensor(p, node, i);
  oc_shape_query query = {.node = node,
                          .graph = p->instance->graph->id,
                          .index = index,
                          .inputs = p->inputs.items,
                          .function = &p->instance->function,
                          .infer = p->infer_body,
                          .inferrer = p->inference,
                          .source = source_of,
                          .pass = p,
                          .depth = p->depth};
  uint32_t ports = p->demand[index] - 1;
  p->instance->nodes[index] = oc_infer_op(p->inference, &p->variables, &query, ports);
  oc_note_ranks(&p->ranks, p->instance, index);
}

static void set_source(oc_pass *p, uint32_t index, const oc_tensor *tensor) {
  const oc_tensor **outputs = OC_NEW(p->inference->scratch, const oc_tensor *, 1);
  tensor = oc_settle_source(p->inference, p->instance->graph, index, tensor);
  *outputs = p->inference->context->records ? tensor : oc_resolve(&p->variables, tensor);
  p->instance->nodes[index] = (oc_inferred){.outputs = outputs, .count = 1};
  oc_note_ranks(&p->ranks, p->instance, index);
}

static void set_argument(oc_pass *p, uint32_t index, const oc_tensor *tensor) {
  const oc_declared *declared = p->instance->graph->nodes.items[index].declared;
  if (tensor->rank == OC_UNKNOWN_RANK)
    tensor = oc_with_declared(p->inference, tensor, declared, oc_program_trust(p->inference));
  set_source(p, index, tensor);
}

static void set_given(oc_pass *p) {
  const oc_graph *graph = p->instance->graph;
  const oc_tensor *const *captured = p->given + graph->inputs.count;
  for (size_t i = 0; i < graph->inputs.count; i++)
    set_argument(p, graph->inputs.items[i], p->given[i]);
  for (size_t i = 0; i < graph->captures.count; i++)
    set_argument(p, graph->captures.items[i].node, captured[i]);
}

/* An input that has a default is an op like any other until it is bound. */
static bool is_fed(const oc_pass *p, uint32_t index) {
  oc_role role = p->instance->graph->nodes.items[index].role;
  if (role == OC_INPUT || role == OC_FEED) return true;
  return oc_binding_of(p->inference->bindings, index) != NULL;
}

/* The main graph's arguments are the inputs that it needs. */
static void set_fed(oc_pass *p) {
  oc_inference *inference = p->inference;
  OC_LIST(const oc_tensor *) arguments = {0};
  oc_map named = {.arena = inference->scratch};
  inference->unbound.count = 0;
  for (uint32_t i = 0; i < p->instance->graph->nodes.count; i++) {
    if (!p->demand[i] || !is_fed(p, i)) continue;
    const oc_tensor *tensor = oc_fed_tensor(inference, &p->variables, &named, i);
    set_source(p, i, tensor);
    *OC_PUSH(inference->context->pool->arena, arguments) = tensor;
  }
  p->instance->function.arguments = arguments.items;
  p->instance->function.argument_count = arguments.count;
}

static void begin(oc_pass *p) {
  oc_inference *inference = p->inference;
  size_t count = p->instance->graph->nodes.count;
  inference->nodes_inferred += count;
  if (inference->nodes_inferred > MOST_NODES_INFERRED)
    oc_fail(inference->scratch->guard, OPCOST_ERROR_LIMIT,
            "inferring its calls and loops takes more than the limit of %d nodes",
            MOST_NODES_INFERRED);
  p->instance->nodes = OC_NEW(inference->scratch, oc_inferred, count);
  p->variables = (oc_variables){.pool = inference->context->pool};
  p->ranks = (oc_ranks){.variables = &p->variables, .arena = inference->scratch};
  for (size_t i = 0; i < p->given_variables; i++) oc_new_variable(&p->variables);
  if (p->given)
    set_given(p);
  else if (!inference->context->records)
    set_fed(p);
}

static void infer_node(oc_pass *p, uint32_t index) {
  const oc_node *node = &p->instance->graph->nodes.items[index];
  /* The later passes expect the rules of every needed op to be resolved, even a fed one's. */
  if (oc_is_op(node)) oc_rules_for(p->inference->context, node->type);
  if (p->instance->nodes[index].outputs) return;
  if (node->role == OC_OP)
    infer_op(p, index);
  else if (node->declared && node->declared->tensor)
    set_source(p, index, node->declared->tensor);
  else
    set_source(p, index, p->inference->unknown);
}

static void collect_results(oc_pass *p) {
  oc_instance *instance = p->instance;
  instance->results = OC_NEW(p->inference->scratch, const oc_tensor *, instance->wanted_count);
  instance->result_count = 0;
  for (size_t i = 0; i < instance->wanted_count; i++) {
    const oc_terminal *result = &instance->wanted[i];
    if (result->edge.port == OC_NONE) continue;
    instance->results[instance->result_count++] = tensor_at(p, result->edge, result->port_name);
  }
}

static void replace_variables(oc_pass *p) {
  if (!p->variables.equals.count) return;
  for (size_t i = 0; i < p->instance->graph->nodes.count; i++) {
    const oc_inferred *node = &p->instance->nodes[i];
    for (uint32_t port = 0; port < node->count; port++)
      node->outputs[port] = oc_conclude(&p->variables, node->outputs[port]);
  }
}

void oc_infer_once(oc_pass *p) {
  const oc_graph *graph = p->instance->graph;
  begin(p);
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (p->demand[graph->order[i]]) infer_node(p, graph->order[i]);
  oc_apply_ranks(&p->ranks, p->instance);
  collect_results(p);
  replace_variables(p);
}
