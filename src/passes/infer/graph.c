/* Instances: the main graph for its bindings, and other graphs for their arguments. */
#include "passes/infer/pass.h"

void oc_inference_init(oc_inference *inference, const oc_context *context,
                       const oc_bindings *bindings, oc_arena *scratch) {
  size_t graphs = bindings->program->graphs.count;
  oc_map empty = {.arena = scratch};
  *inference = (oc_inference){.context = context,
                              .bindings = bindings,
                              .scratch = scratch,
                              .sizes = empty,
                              .shapings = empty,
                              .instances = empty,
                              .first_instances = OC_NEW(scratch, const oc_instance *, graphs),
                              .demands = OC_NEW(scratch, uint32_t *, graphs),
                              .unknown = oc_tensor_unknown(context->pool),
                              .absent = oc_tensor_absent(context->pool)};
  oc_bind_sizes(inference);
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
  return (oc_pass){.inference = inference, .instance = instance};
}

static uint32_t *demand_of(const oc_inference *inference, const oc_instance *instance) {
  bool all = inference->context->policy.each_function && !inference->bindings->fetches.count;
  uint32_t *demand =
      oc_demand(inference->scratch, instance->graph, instance->wanted, instance->wanted_count);
  const uint32_t *every = all ? oc_demand(inference->scratch, instance->graph, NULL, 0) : NULL;
  for (size_t i = 0; every && i < instance->graph->nodes.count; i++)
    if (every[i] > demand[i]) demand[i] = every[i];
  return demand;
}

/* An input that declares no shape needs no binding if the ops that read it say all of one. */
static void forget_settled_inputs(oc_inference *inference, const oc_instance *main) {
  size_t kept = 0;
  for (size_t i = 0, node = 0; i < inference->unbound.count; i++) {
    opcost_unbound_dim dim = inference->unbound.items[i];
    while (main->graph->nodes.items[node].name != dim.input) node++; /* they are in node order */
    if (dim.axis != OC_UNKNOWN_RANK || !main->nodes[node].outputs ||
        !main->nodes[node].outputs[0]->known)
      inference->unbound.items[kept++] = dim;
  }
  inference->unbound.count = kept;
}

/* Any output of an op with no shape rule may be fetched, since nothing says how many it has. */
static void check_fetches(const oc_inference *inference, const oc_instance *main) {
  for (size_t i = 0; i < inference->bindings->fetches.count; i++) {
    const oc_terminal *fetch = &main->wanted[i];
    const oc_shaping *shaping =
        fetch->edge.node == OC_NONE ? NULL : main->nodes[fetch->edge.node].shaping;
    if (!shaping || fetch->edge.port == OC_NONE || fetch->edge.port == 0 ||
        fetch->edge.port < shaping->count)
      continue;
    const oc_node *node = &main->graph->nodes.items[fetch->edge.node];
    if (fetch->edge.port >= node->output_count)
      oc_fail(inference->scratch->guard, OPCOST_ERROR_ARGUMENT,
              "'%s' cannot be fetched: node '%s' has no output %u", fetch->name, node->name,
              fetch->edge.port);
  }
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
  check_fetches(inference, main);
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
  return entry->constant = infer(&p);
}

const oc_instance *oc_infer_function(oc_inference *inference, const oc_graph *graph) {
  if (inference->first_instances[graph->id]) return inference->first_instances[graph->id];
  size_t count = graph->inputs.count + graph->captures.count;
  const void **given = OC_NEW(inference->scratch, const void *, count + 1);
  for (size_t i = 0; i < count; i++)
    given[i] = i >= graph->inputs.count
                   ? inference->unknown
                   : oc_with_declared(inference, inference->unknown,
                                      graph->nodes.items[graph->inputs.items[i]].declared);
  return instance_for(inference, graph, given, 0, 0);
}

void oc_infer_body(const oc_shape_query *query, oc_body *body) {
  oc_inference *inference = query->inferrer;
  const oc_graph *graph = body->graph;
  size_t arguments = body->argument_count,
         edges = query->node->input_count + query->node->capture_count;
  const void **given =
      OC_NEW(inference->scratch, const void *, arguments + graph->captures.count + 1);
  oc_renaming renaming = {.pool = inference->context->pool};
  for (size_t i = 0; i < arguments; i++)
    given[i] = oc_rename_inwards(&renaming, body->arguments[i]);
  for (size_t i = 0; i < graph->captures.count; i++) {
    uint32_t edge = graph->captures.items[i].owner_edge;
    given[arguments + i] =
        edge < edges ? oc_rename_inwards(&renaming, query->inputs[edge]) : inference->unknown;
  }
  body->instance = instance_for(inference, graph, given, renaming.outer.count, query->depth + 1);
  body->result_count = body->instance->result_count;
  body->results = OC_NEW(inference->scratch, const oc_tensor *, body->result_count);
  for (size_t i = 0; i < body->result_count; i++)
    body->results[i] = oc_rename_outwards(&renaming, body->instance->results[i]);
}
