/* One pass of shape inference along a graph. */
#include <string.h>

#include "passes/infer/pass.h"

uint32_t oc_port(const oc_instance *instance, oc_edge edge, const char *name) {
  const oc_shaping *shaping = instance->nodes[edge.node].shaping;
  for (uint32_t i = 0; name && shaping && i < shaping->name_count; i++)
    if (strcmp(shaping->names[i], name) == 0) return i + edge.port;
  return edge.port;
}

static const oc_tensor *tensor_at(oc_pass *p, oc_edge edge, const char *port_name) {
  if (edge.node == OC_NONE) return p->inference->absent;
  const oc_inferred *maker = &p->instance->nodes[edge.node];
  uint32_t port = oc_port(p->instance, edge, port_name);
  if (port >= maker->count)
    oc_fail(p->inference->scratch->guard, OPCOST_ERROR_INPUT, "node '%s' has no output %u",
            p->instance->graph->nodes.items[edge.node].name, port);
  return p->variables.learnt ? oc_resolve(&p->variables, maker->outputs[port])
                             : maker->outputs[port];
}

static const oc_tensor *tensor_from_last_pass(oc_pass *p, oc_edge edge) {
  if (p->give_up_on_loops) return p->inference->unknown;
  if (!p->earlier || p->stages[edge.node] > p->stage || edge.port >= p->earlier[edge.node].count)
    return p->inference->absent;
  return oc_resolve(&p->variables, p->earlier[edge.node].outputs[edge.port]);
}

static void infer_op(oc_pass *p, uint32_t index) {
  const oc_graph *graph = p->instance->graph;
  const oc_node *node = &graph->nodes.items[index];
  uint32_t count = node->input_count + node->capture_count;
  OC_RESERVE(p->inference->scratch, p->inputs, count);
  for (uint32_t i = 0; i < count; i++)
    p->inputs.items[i] = oc_is_back_edge(graph, node, node->edges[i])
                             ? tensor_from_last_pass(p, node->edges[i])
                             : tensor_at(p, node->edges[i], oc_port_name(node, i));
  oc_shape_query query = {node,          p->inputs.items, &p->instance->function,
                          oc_infer_body, p->inference,    p->depth};
  oc_infer_op(&p->instance->nodes[index], p->inference, &p->variables, &query,
              p->demand[index] - 1);
  oc_note_ranks(&p->ranks, p->instance, index);
}

static void set_source(oc_pass *p, uint32_t index, const oc_tensor *tensor) {
  const oc_tensor **outputs = OC_NEW(p->inference->scratch, const oc_tensor *, 1);
  *outputs = p->inference->context->records ? tensor : oc_resolve(&p->variables, tensor);
  p->instance->nodes[index] = (oc_inferred){outputs, NULL, 1, 0};
  oc_note_ranks(&p->ranks, p->instance, index);
}

static void set_given(oc_pass *p) {
  const oc_graph *graph = p->instance->graph;
  for (size_t i = 0; i < graph->inputs.count + graph->captures.count; i++) {
    size_t capture = i - graph->inputs.count;
    uint32_t node =
        i < graph->inputs.count ? graph->inputs.items[i] : graph->captures.items[capture].node;
    const oc_tensor *tensor = p->given[i];
    if (tensor->rank == OC_UNKNOWN_RANK)
      tensor = oc_with_declared(p->inference, tensor, graph->nodes.items[node].declared);
    set_source(p, node, tensor);
  }
}

/* The main graph's arguments are the inputs that it needs. */
static void set_fed(oc_pass *p) {
  oc_inference *inference = p->inference;
  const oc_graph *graph = p->instance->graph;
  OC_LIST(const oc_tensor *) arguments = {0};
  oc_map named = {.arena = inference->scratch};
  inference->unbound.count = 0;
  for (uint32_t i = 0; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    /* An input that has a default is an op like any other until it is bound. */
    bool fed =
        node->role == OC_INPUT || node->role == OC_FEED || oc_binding_of(inference->bindings, i);
    if (!p->demand[i] || !fed) continue;
    const oc_tensor *tensor = oc_fed_tensor(inference, &p->variables, &named, i);
    set_source(p, i, tensor);
    *OC_PUSH(inference->context->pool->arena, arguments) = tensor;
  }
  p->instance->function.arguments = arguments.items;
  p->instance->function.argument_count = arguments.count;
}

static void infer_nodes(oc_pass *p) {
  oc_inference *inference = p->inference;
  const oc_graph *graph = p->instance->graph;
  inference->nodes_inferred += graph->nodes.count;
  if (inference->nodes_inferred > (size_t)4 * OC_MAX_NODES)
    oc_fail(inference->scratch->guard, OPCOST_ERROR_LIMIT,
            "inferring its calls and loops takes more than the limit of %d nodes",
            4 * OC_MAX_NODES);
  p->instance->nodes = OC_NEW(inference->scratch, oc_inferred, graph->nodes.count);
  p->variables = (oc_variables){.pool = inference->context->pool};
  p->ranks = (oc_ranks){.variables = &p->variables, .arena = inference->scratch};
  for (size_t i = 0; i < p->given_variables; i++) oc_new_variable(&p->variables);
  if (p->given)
    set_given(p);
  else if (!inference->context->records)
    set_fed(p);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    uint32_t index = graph->order[i];
    const oc_node *node = &graph->nodes.items[index];
    if (!p->demand[index]) continue;
    if (oc_is_op(node)) oc_rules_for(inference->context, node->type);
    if (p->instance->nodes[index].outputs) continue;
    if (node->role == OC_OP)
      infer_op(p, index);
    else if (node->declared && node->declared->tensor)
      set_source(p, index, node->declared->tensor);
    else
      set_source(p, index, inference->unknown);
  }
}

static void conclude(oc_pass *p) {
  oc_instance *instance = p->instance;
  oc_apply_ranks(&p->ranks, instance);
  instance->results = OC_NEW(p->inference->scratch, const oc_tensor *, instance->wanted_count);
  instance->result_count = 0;
  for (size_t i = 0; i < instance->wanted_count; i++) {
    const oc_terminal *result = &instance->wanted[i];
    if (result->edge.port != OC_NONE)
      instance->results[instance->result_count++] = tensor_at(p, result->edge, result->port_name);
  }
  for (size_t i = 0; p->variables.equals.count && i < instance->graph->nodes.count; i++)
    for (uint32_t port = 0; port < instance->nodes[i].count; port++)
      instance->nodes[i].outputs[port] =
          oc_conclude(&p->variables, instance->nodes[i].outputs[port]);
}

void oc_infer_once(oc_pass *p) {
  infer_nodes(p);
  conclude(p);
}
