#include "passes/flatten.h"

enum { ABSENT_VALUE = 0 };

typedef struct layout {
  oc_plan *plan;
  oc_inference *inference;
  bool *laid_out; /* by graph */
} layout;

/* Where one instance's nodes have gone. */
typedef struct placement {
  const oc_instance *instance;
  oc_frame *frame;
  struct {
    uint32_t first_value, step;
  } * nodes;
  uint32_t *outer; /* NULL, or by node: the caller's value that an input is */
} placement;

static uint32_t value_at(const placement *at, oc_edge edge, const char *port_name) {
  if (edge.node == OC_NONE) return ABSENT_VALUE;
  uint32_t port = oc_port(at->instance, edge, port_name);
  return port < at->instance->nodes[edge.node].count ? at->nodes[edge.node].first_value + port
                                                     : ABSENT_VALUE;
}

static uint32_t input_value(const placement *at, const oc_node *node, uint32_t i) {
  return value_at(at, node->edges[i], oc_port_name(node, i));
}

static void add_link(const layout *l, uint32_t link) {
  *OC_PUSH(l->plan->arena, l->plan->links) = link;
}

static void add_values(const layout *l, const placement *at, uint32_t index, uint32_t producer) {
  const oc_node *node = &at->instance->graph->nodes.items[index];
  const oc_inferred *inferred = &at->instance->nodes[index];
  bool fed = !at->outer && (node->role == OC_INPUT || node->role == OC_FEED);
  uint32_t same_as = at->outer && at->outer[index] ? at->outer[index] : OC_NONE;
  at->nodes[index].first_value = (uint32_t)l->plan->values.count;
  at->nodes[index].step = producer;
  for (uint32_t i = 0; i < inferred->count; i++)
    *OC_PUSH(l->plan->arena, l->plan->values) =
        (oc_value){inferred->outputs[i], node, producer, same_as, false, fed};
}

static placement lay_out_instance(const layout *l, const oc_instance *instance, oc_frame frame,
                                  uint32_t *outer);

static placement lay_out_body(const layout *l, const placement *at, const oc_node *owner,
                              const oc_body *body, bool one_of_several) {
  const oc_graph *graph = body->graph;
  uint32_t *outer = OC_NEW(l->inference->scratch, uint32_t, graph->nodes.count);
  for (size_t i = 0; i < body->argument_count; i++)
    if (body->sources[i] != OC_NONE)
      outer[graph->inputs.items[i]] = input_value(at, owner, body->sources[i]);
  for (size_t i = 0; i < graph->captures.count; i++)
    if (graph->captures.items[i].owner_edge < owner->input_count + owner->capture_count)
      outer[graph->captures.items[i].node] =
          input_value(at, owner, graph->captures.items[i].owner_edge);
  oc_frame frame = {.prefix =
                        oc_format(l->plan->arena, "%s%s/%s%s", at->frame->prefix, owner->name,
                                  one_of_several ? graph->name : "", one_of_several ? "/" : ""),
                    .function = graph->is_function ? NULL : at->frame->function,
                    .guess = body->guess,
                    .times = body->times,
                    .alternative = body->alternative};
  return lay_out_instance(l, body->instance, frame, outer);
}

/* The step keeps its bodies' results alive, and its outputs may be those results. */
static void adopt_body(const layout *l, uint32_t index, const placement *body, bool returns) {
  oc_step *step = &l->plan->steps.items[index];
  body->frame->owner = index;
  if (body->frame->guess) step->guess = body->frame->guess;
  for (uint32_t i = 0; i < body->instance->result_count; i++) {
    const oc_terminal *result = &body->instance->wanted[i];
    uint32_t value = value_at(body, result->edge, result->port_name);
    add_link(l, value);
    step->use_count++;
    if (returns && i < step->output_count)
      l->plan->values.items[step->first_output + i].same_as = value;
  }
}

static void add_step(const layout *l, const placement *at, uint32_t index) {
  oc_plan *plan = l->plan;
  const oc_node *node = &at->instance->graph->nodes.items[index];
  const oc_inferred *inferred = &at->instance->nodes[index];
  bool enter = l->inference->context->policy.enter && inferred->shaping;
  size_t body_count = enter ? inferred->shaping->bodies.count : 0;
  placement *bodies = body_count ? OC_NEW(l->inference->scratch, placement, body_count) : NULL;
  for (size_t i = 0; i < body_count; i++)
    bodies[i] = lay_out_body(l, at, node, &inferred->shaping->bodies.items[i], body_count > 1);

  uint32_t step = (uint32_t)plan->steps.count, uses = node->input_count + node->capture_count;
  if (step == OC_MAX_NODES)
    oc_fail(plan->arena->guard, OPCOST_ERROR_LIMIT, "its calls expand past the limit of %d nodes",
            OC_MAX_NODES);
  *OC_PUSH(plan->arena, plan->steps) = (oc_step){.node = node,
                                                 .frame = at->frame,
                                                 .runs = 1,
                                                 .first_link = (uint32_t)plan->links.count,
                                                 .use_count = uses,
                                                 .first_output = (uint32_t)plan->values.count,
                                                 .output_count = (uint16_t)inferred->count,
                                                 .enters = body_count > 0};
  add_values(l, at, index, step);
  for (uint32_t i = 0; i < uses; i++) add_link(l, input_value(at, node, i));
  for (size_t i = 0; i < body_count; i++)
    adopt_body(l, step, &bodies[i], inferred->shaping->bodies.items[i].returns);
  for (uint32_t i = uses; i < oc_edge_count(node); i++) {
    const oc_graph *graph = at->instance->graph;
    uint32_t before = node->edges[i].node;
    if (before == OC_NONE || !oc_is_op(&graph->nodes.items[before]) ||
        oc_is_back_edge(graph, node, node->edges[i]))
      continue;
    add_link(l, at->nodes[before].step);
    plan->steps.items[step].control_count++;
  }
}

/* Edges that close loops come from nodes that had no values when their steps were added. */
static void close_loops(const layout *l, const placement *at) {
  const oc_graph *graph = at->instance->graph;
  for (size_t index = 0; graph->has_loops && index < graph->nodes.count; index++) {
    const oc_node *node = &graph->nodes.items[index];
    for (uint32_t i = 0; node->joins && at->instance->nodes[index].outputs && i < node->input_count;
         i++)
      l->plan->links.items[l->plan->steps.items[at->nodes[index].step].first_link + i] =
          input_value(at, node, i);
  }
}

static placement lay_out_instance(const layout *l, const oc_instance *instance, oc_frame frame,
                                  uint32_t *outer) {
  oc_plan *plan = l->plan;
  const oc_graph *graph = instance->graph;
  if (!frame.function)
    frame.function = oc_copy(plan->arena, &instance->function, 1, sizeof instance->function);
  frame.first = (uint32_t)plan->steps.count;
  frame.owner = OC_NONE;
  frame.repeat = l->laid_out[graph->id];
  l->laid_out[graph->id] = true;
  placement at = {instance, oc_copy(plan->arena, &frame, 1, sizeof frame), NULL, NULL};
  at.nodes = oc_alloc(l->inference->scratch, graph->nodes.count, sizeof *at.nodes);
  at.outer = outer;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    uint32_t index = graph->order[i];
    if (!instance->nodes[index].outputs) continue;
    if (oc_is_op(&graph->nodes.items[index]))
      add_step(l, &at, index);
    else
      add_values(l, &at, index, OC_NONE);
  }
  close_loops(l, &at);
  at.frame->end = (uint32_t)plan->steps.count;
  *OC_PUSH(plan->arena, plan->frames) = at.frame;
  return at;
}

static void add_output(oc_plan *plan, const char *name, uint32_t value) {
  if (value == ABSENT_VALUE) return;
  plan->values.items[value].fetched = true;
  *OC_PUSH(plan->arena, plan->outputs) = (oc_plan_output){name, value};
}

/* With nothing fetched, the outputs are those of the ops that nothing reads. */
static void add_outputs(oc_plan *plan, const placement *at) {
  const oc_instance *main = at->instance;
  for (size_t i = 0; i < main->wanted_count; i++) {
    const oc_terminal *wanted = &main->wanted[i];
    oc_edge edge = {wanted->edge.node, wanted->edge.port == OC_NONE ? 0 : wanted->edge.port};
    add_output(plan, wanted->name, value_at(at, edge, wanted->port_name));
  }
  if (main->wanted_count || plan->records) return;
  const oc_readers *consumers = oc_plan_consumers(plan), *followers = oc_plan_followers(plan);
  for (uint32_t i = at->frame->first; i < at->frame->end; i++) {
    const oc_step *step = &plan->steps.items[i];
    const uint32_t *starts = consumers->starts + step->first_output;
    if (step->frame == at->frame && step->output_count && starts[0] == starts[step->output_count] &&
        followers->starts[i] == followers->starts[i + 1])
      add_output(plan, NULL, step->first_output);
  }
}

/* Every initializer or variable once; with fetches, only those of the graphs and nodes that they
 * need. */
static void count_weights(const layout *l, const oc_instance *main) {
  const oc_program *program = l->inference->bindings->program;
  const oc_sizing *sizing = &l->inference->context->policy.sizing;
  bool pruned = l->inference->bindings->fetches.count > 0;
  oc_guard *guard = l->plan->arena->guard;
  for (size_t g = 0; g < program->graphs.count; g++) {
    const oc_graph *graph = program->graphs.items[g];
    for (size_t i = 0; i < graph->nodes.count && (!pruned || l->laid_out[g]); i++) {
      const oc_node *node = &graph->nodes.items[i];
      if (node->role != OC_WEIGHT || !node->declared->tensor) continue;
      if (pruned && graph == main->graph && !main->nodes[i].outputs) continue;
      l->inference->context->script->blamed = node;
      const oc_tensor *tensor = node->declared->tensor;
      if (tensor->dtype == OC_RESOURCE && tensor->held_count) tensor = tensor->held[0];
      l->plan->params = oc_add(guard, l->plan->params, oc_elements(guard, sizing, tensor));
      l->plan->param_bytes = oc_add(guard, l->plan->param_bytes, oc_bytes(guard, sizing, tensor));
    }
  }
  l->inference->context->script->blamed = NULL;
}

void oc_flatten(oc_plan *plan, oc_inference *inference) {
  const oc_program *program = inference->bindings->program;
  layout l = {plan, inference, OC_NEW(inference->scratch, bool, program->graphs.count)};
  const oc_instance *main = oc_infer_main(inference);
  const oc_frame top = {.prefix = "", .times = 1};
  plan->records = program->records;
  OC_RESERVE(plan->arena, plan->steps, main->graph->nodes.count);
  OC_RESERVE(plan->arena, plan->values, main->graph->nodes.count + 1);
  OC_RESERVE(plan->arena, plan->links, main->graph->nodes.count + 1); /* so never NULL */
  *OC_PUSH(plan->arena, plan->values) =
      (oc_value){inference->absent, NULL, OC_NONE, OC_NONE, false, false};
  placement at = {0};
  for (size_t i = 0; i < program->graphs.count; i++) {
    const oc_graph *graph = program->graphs.items[i];
    if (graph == main->graph)
      at = lay_out_instance(&l, main, top, NULL);
    else if (graph->is_function && inference->context->policy.each_function)
      lay_out_instance(&l, oc_infer_function(inference, graph), top, NULL);
  }
  if (at.instance) add_outputs(plan, &at);
  count_weights(&l, main);
}
