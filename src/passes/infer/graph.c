#include "passes/infer/graph.h"

#include "passes/infer/declared.h"
#include "passes/infer/demand.h"
#include "passes/infer/digest.h"
#include "passes/infer/loops.h"
#include "passes/infer/profiled.h"
#include "passes/infer/sizes.h"

static void infer_body(const oc_shape_query *query, oc_body *body);

void oc_inference_init(oc_inference *inference, const oc_context *context,
                       const oc_bindings *bindings, oc_arena *scratch) {
  size_t graphs = bindings->program->graphs.count;
  oc_map empty = {.arena = scratch};
  *inference = (oc_inference){.context = context,
                              .bindings = bindings,
                              .scratch = scratch,
                              .sizes = empty,
                              .contradicted = bindings->program->contradicted,
                              .profiled_inputs = empty,
                              .profiled_bodies = empty,
                              .shapings = empty,
                              .instances = empty,
                              .first_instances = OC_NEW(scratch, const oc_instance *, graphs),
                              .demands = OC_NEW(scratch, uint32_t *, graphs),
                              .unknown = oc_tensor_unknown(context->pool),
                              .absent = oc_tensor_absent(context->pool)};
  oc_bind_sizes(inference);
  oc_use_profile(inference);
}

static const oc_instance *infer(oc_pass *p) {
  oc_inference *inference = p->inference;
  const oc_graph *graph = p->instance->graph;
  if (p->depth > OC_MAX_GRAPH_DEPTH)
    oc_fail(inference->scratch->guard, OPCOST_ERROR_LIMIT, "graphs nest past the limit of %d",
            OC_MAX_GRAPH_DEPTH);
  p->instance->function.name = graph->is_function ? graph->name : NULL;
  oc_infer_until_settled(p);
  if (!inference->first_instances[graph->id]) inference->first_instances[graph->id] = p->instance;
  return p->instance;
}

static oc_pass start(oc_inference *inference, const oc_graph *graph) {
  oc_instance *instance = OC_NEW(inference->scratch, oc_instance, 1);
  *instance = (oc_instance){
      .graph = graph, .wanted = graph->outputs.items, .wanted_count = graph->outputs.count};
  return (oc_pass){.inference = inference, .instance = instance, .infer_body = infer_body};
}

static uint32_t *demand_of(const oc_inference *inference, const oc_instance *instance) {
  const oc_graph *graph = instance->graph;
  uint32_t *demand = oc_demand(inference->scratch, graph, instance->wanted, instance->wanted_count);
  if (!instance->wanted_count && !oc_runs_as_written(&inference->context->policy))
    oc_drop_unread_feeds(demand, inference->scratch, graph);
  bool needs_all = inference->context->policy.each_function && !inference->bindings->fetches.count;
  if (!needs_all) return demand;
  const uint32_t *all = oc_demand(inference->scratch, graph, NULL, 0);
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (all[i] > demand[i]) demand[i] = all[i];
  return demand;
}

/* An input that declares no shape needs no binding if the ops that read it say all of one. */
static void forget_settled_inputs(oc_inference *inference, const oc_instance *main) {
  size_t kept = 0;
  size_t node = 0; /* the dims are in the order of their nodes */
  for (size_t i = 0; i < inference->unbound.count; i++) {
    opcost_unbound_dim dim = inference->unbound.items[i];
    while (main->graph->nodes.items[node].name != dim.input) node++;
    const oc_tensor **outputs = main->nodes[node].outputs;
    bool settled = dim.axis == OC_UNKNOWN_RANK && outputs && outputs[0]->known;
    if (!settled) inference->unbound.items[kept++] = dim;
  }
  inference->unbound.count = kept;
}

/* Any output of an op with no shape rule may be fetched, since nothing says how many it has. */
static void check_fetch(oc_guard *guard, const oc_instance *main, const oc_terminal *fetch) {
  oc_edge edge = fetch->edge;
  if (edge.node == OC_NONE || edge.port == OC_NONE || edge.port == 0) return;
  const oc_shaping *shaping = main->nodes[edge.node].shaping;
  const oc_node *node = &main->graph->nodes.items[edge.node];
  if (!shaping || edge.port < shaping->count || edge.port < node->output_count) return;
  oc_fail(guard, OPCOST_ERROR_ARGUMENT, "'%s' cannot be fetched: node '%s' has no output %u",
          fetch->name, node->name, edge.port);
}

const oc_instance *oc_infer_main(oc_inference *inference) {
  const oc_bindings *bindings = inference->bindings;
  oc_pass p = start(inference, bindings->program->main);
  if (bindings->fetches.count) {
    p.instance->wanted = bindings->fetches.items;
    p.instance->wanted_count = bindings->fetches.count;
  } else if (bindings->program->needs_fetch) {
    oc_fail(inference->scratch->guard, OPCOST_ERROR_INPUT, "%s", bindings->program->needs_fetch);
  }
  p.demand = demand_of(inference, p.instance);
  const oc_instance *main = infer(&p);
  for (size_t i = 0; i < bindings->fetches.count; i++)
    check_fetch(inference->scratch->guard, main, &main->wanted[i]);
  forget_settled_inputs(inference, main);
  return main;
}

/* `key` holds the arguments and captures, in the first `variables` variables, and has room for one
 * more. */
static const oc_instance *instance_for(oc_inference *inference, const oc_graph *graph,
                                       const void **key, size_t variables, int depth) {
  size_t count = graph->inputs.count + graph->captures.count;
  key[count] = graph;
  oc_entry *entry =
      oc_map_put(&inference->instances, (const void *)key, (count + 1) * sizeof *key, NULL);
  if (entry->constant) return entry->constant;
  if (inference->instances.entries.count > OC_MAX_INSTANCES)
    oc_fail(inference->scratch->guard, OPCOST_ERROR_LIMIT,
            "more than the limit of %d calls and trips differ in their shapes or values",
            OC_MAX_INSTANCES);
  oc_pass p = start(inference, graph);
  if (!inference->demands[graph->id])
    inference->demands[graph->id] = demand_of(inference, p.instance);
  p.demand = inference->demands[graph->id];
  p.given = oc_copy(inference->context->pool->arena, (const void *)key, count, sizeof *key);
  p.given_variables = variables;
  p.depth = depth;
  p.instance->function = (oc_function){NULL, p.given, graph->inputs.count};
  entry->constant = infer(&p);
  p.instance->digest = oc_digest(p.instance, p.demand);
  return entry->constant;
}

const oc_instance *oc_infer_function(oc_inference *inference, const oc_graph *graph) {
  if (inference->first_instances[graph->id]) return inference->first_instances[graph->id];
  size_t count = graph->inputs.count + graph->captures.count;
  const void **given = OC_NEW(inference->scratch, const void *, count + 1);
  for (size_t i = 0; i < count; i++) given[i] = inference->unknown;
  for (size_t i = 0; i < graph->inputs.count; i++) {
    const oc_declared *declared = graph->nodes.items[graph->inputs.items[i]].declared;
    given[i] = oc_with_declared(inference, inference->unknown, declared, OC_TRUST_GAPS);
  }
  return instance_for(inference, graph, given, 0, 0);
}

static const oc_tensor *captured_tensor(const oc_shape_query *query, oc_capture capture) {
  const oc_inference *inference = query->inferrer;
  size_t edges = oc_use_count(query->node);
  return capture.owner_edge < edges ? query->inputs[capture.owner_edge] : inference->unknown;
}

/* Trips are told apart only while half of each limit is left for graphs that must be inferred. */
static bool has_grown_large(const oc_inference *inference) {
  if (inference->instances.entries.count > OC_MAX_INSTANCES / 2) return true;
  return inference->nodes_inferred > OC_MAX_NODES / 2;
}

static void infer_body(const oc_shape_query *query, oc_body *body) {
  oc_inference *inference = query->inferrer;
  inference->bodies_asked_for++;
  if (body->optional && has_grown_large(inference)) return;
  const oc_graph *graph = body->graph;
  size_t count = body->argument_count + graph->captures.count;
  const void **given = OC_NEW(inference->scratch, const void *, count + 1);
  const void **captured = given + body->argument_count;
  oc_renaming renaming = {.pool = inference->context->pool};
  for (size_t i = 0; i < body->argument_count; i++)
    given[i] = oc_rename_inwards(&renaming, body->arguments[i]);
  for (size_t i = 0; i < graph->captures.count; i++)
    captured[i] = oc_rename_inwards(&renaming, captured_tensor(query, graph->captures.items[i]));

  body->instance = instance_for(inference, graph, given, renaming.outer.count, query->depth + 1);
  body->digest = body->instance->digest;
  body->result_count = body->instance->result_count;
  body->results = OC_NEW(inference->scratch, const oc_tensor *, body->result_count);
  for (size_t i = 0; i < body->result_count; i++)
    body->results[i] = oc_rename_outwards(&renaming, body->instance->results[i]);
}
