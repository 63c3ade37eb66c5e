#include "passes/flatten.h"

#include <inttypes.h>

#include "graph/scope.h"
#include "passes/infer/graph.h"
#include "passes/run_order.h"
#include "passes/variable_inputs.h"
#include "passes/weights.h"

typedef struct flattener {
  oc_plan *plan;
  oc_inference *inference;
  uint32_t *copies;           /* by graph */
  oc_placement *first_copies; /* by graph */
} flattener;

uint32_t oc_value_at(const oc_placement *at, oc_edge edge, const char *port_name) {
  if (edge.node == OC_NONE) return OC_ABSENT_VALUE;
  uint32_t port = oc_port(at->instance, edge, port_name);
  if (port >= at->instance->nodes[edge.node].count) return OC_ABSENT_VALUE;
  return at->nodes[edge.node].first_value + port;
}

static uint32_t input_value(const oc_placement *at, const oc_node *node, uint32_t i) {
  return oc_value_at(at, node->edges[i], oc_port_name(node, i));
}

static void add_link(oc_plan *plan, uint32_t link) { *OC_PUSH(plan->arena, plan->links) = link; }

static void add_values(oc_plan *plan, const oc_placement *at, uint32_t index, uint32_t producer) {
  const oc_node *node = &at->instance->graph->nodes.items[index];
  const oc_inferred *inferred = &at->instance->nodes[index];
  oc_value value = {.node = node, .producer = producer, .same_as = OC_NONE};
  if (!at->outer)
    value.fed = node->role == OC_INPUT || node->role == OC_FEED;
  else if (at->outer[index] != OC_ABSENT_VALUE)
    value.same_as = at->outer[index];
  at->nodes[index].first_value = (uint32_t)plan->values.count;
  at->nodes[index].step = producer;
  for (uint32_t i = 0; i < inferred->count; i++) {
    value.tensor = inferred->outputs[i];
    *OC_PUSH(plan->arena, plan->values) = value;
  }
}

static oc_placement place_instance(const flattener *f, const oc_instance *instance, oc_frame frame,
                                   const uint32_t *outer, bool *constant);

/* By node of the body: the owner's value that it is. */
static const uint32_t *outer_values(const flattener *f, const oc_placement *at,
                                    const oc_node *owner, const oc_body *body) {
  const oc_graph *graph = body->graph;
  uint32_t *outer = OC_NEW(f->inference->scratch, uint32_t, graph->nodes.count);
  for (size_t i = 0; i < body->argument_count; i++)
    if (body->sources[i] != OC_NONE)
      outer[graph->inputs.items[i]] = input_value(at, owner, body->sources[i]);
  for (size_t i = 0; i < graph->captures.count; i++) {
    oc_capture capture = graph->captures.items[i];
    if (capture.owner_edge < oc_use_count(owner))
      outer[capture.node] = input_value(at, owner, capture.owner_edge);
  }
  return outer;
}

/* A node with no scope of its own is in that of the call or loop around it. */
static const char *scope_of(const flattener *f, const oc_frame *frame, const oc_node *node) {
  if (!node->scope) return frame->scope;
  bool is_relative = frame->call_scope && oc_dialect_about(node->type->dialect)->relative_scopes;
  if (!is_relative) return node->scope;
  return oc_join_scopes(f->inference->context->pool, frame->call_scope, node->scope);
}

static bool is_constant_input(const oc_placement *at, const oc_node *node, uint32_t i) {
  if (i >= oc_use_count(node)) return false;
  return node->edges[i].node != OC_NONE && at->constant[node->edges[i].node];
}

/* By node of the body: whether it is an input that never changes. A loop's arguments do change. */
static bool *constant_inputs(const flattener *f, const oc_placement *at, const oc_node *owner,
                             const oc_body *body) {
  const oc_graph *graph = body->graph;
  bool *constant = OC_NEW(f->inference->scratch, bool, graph->nodes.count);
  for (size_t i = 0; body->returns && i < body->argument_count; i++)
    constant[graph->inputs.items[i]] = is_constant_input(at, owner, body->sources[i]);
  for (size_t i = 0; i < graph->captures.count; i++) {
    oc_capture capture = graph->captures.items[i];
    constant[capture.node] = is_constant_input(at, owner, capture.owner_edge);
  }
  return constant;
}

static oc_placement place_body(const flattener *f, const oc_placement *at, const oc_node *owner,
                               const oc_body *body, bool one_of_several) {
  oc_arena *arena = f->plan->arena;
  oc_frame frame = {.guess = body->guess, .times = body->times, .alternative = body->alternative};
  frame.prefix = oc_format(arena, "%s%s/", at->frame->prefix, owner->name);
  if (one_of_several) frame.prefix = oc_format(arena, "%s%s/", frame.prefix, body->graph->name);
  if (body->trip) frame.prefix = oc_format(arena, "%strip%" PRId64 "/", frame.prefix, body->trip);
  frame.scope = frame.call_scope = scope_of(f, at->frame, owner);
  if (!body->graph->is_function) {
    frame.function = at->frame->function;
    frame.call_scope = at->frame->call_scope;
  }
  return place_instance(f, body->instance, frame, outer_values(f, at, owner, body),
                        constant_inputs(f, at, owner, body));
}

/* Places the bodies that the node enters, and returns how many there are. */
static size_t place_bodies(const flattener *f, const oc_placement *at, uint32_t index) {
  const oc_node *node = &at->instance->graph->nodes.items[index];
  const oc_shaping *shaping = at->instance->nodes[index].shaping;
  if (!f->inference->context->policy.enter || !shaping || !shaping->bodies.count) return 0;
  size_t count = shaping->bodies.count;
  oc_placement *bodies = OC_NEW(f->inference->scratch, oc_placement, count);
  for (size_t i = 0; i < count; i++)
    bodies[i] = place_body(f, at, node, &shaping->bodies.items[i], count > 1);
  at->nodes[index].bodies = bodies;
  return count;
}

/* False for a trip of a loop that a later trip follows. */
static bool runs_last(const oc_shaping *shaping, size_t index) {
  const oc_body *body = &shaping->bodies.items[index];
  if (!body->trip || index + 1 == shaping->bodies.count) return true;
  return body[1].graph != body->graph;
}

/* The step keeps alive the results of each body's last trip, and its outputs may be those. */
static void adopt_body(oc_plan *plan, uint32_t index, const oc_placement *body, bool returns,
                       bool is_last) {
  oc_step *step = &plan->steps.items[index];
  body->frame->owner = index;
  if (body->frame->guess) step->guess = body->frame->guess;
  for (uint32_t i = 0; is_last && i < body->instance->result_count; i++) {
    const oc_terminal *result = &body->instance->wanted[i];
    uint32_t value = oc_value_at(body, result->edge, result->port_name);
    add_link(plan, value);
    step->use_count++;
    if (returns && i < step->output_count)
      plan->values.items[step->first_output + i].same_as = value;
  }
}

/* The outputs of a loop or a branch stand for its body's last results. Of a branch that may not be
 * taken, only containers are followed. */
static void match_results(oc_plan *plan, const oc_step *step, const oc_placement *body) {
  size_t count = body->instance->result_count;
  if (!step->output_count || count < step->output_count) return;
  const oc_terminal *results = body->instance->wanted + (count - step->output_count);
  for (uint32_t i = 0; i < step->output_count; i++) {
    oc_value *output = &plan->values.items[step->first_output + i];
    if (body->frame->alternative && !oc_is_handle(output->tensor->dtype)) continue;
    output->result = oc_value_at(body, results[i].edge, results[i].port_name);
  }
}

static void link_controls(oc_plan *plan, const oc_placement *at, oc_step *step) {
  const oc_graph *graph = at->instance->graph;
  const oc_node *node = step->node;
  for (uint32_t i = oc_use_count(node); i < oc_edge_count(node); i++) {
    oc_edge edge = node->edges[i];
    if (edge.node == OC_NONE || oc_is_back_edge(graph, node, edge)) continue;
    if (!oc_is_op(&graph->nodes.items[edge.node])) continue;
    add_link(plan, at->nodes[edge.node].step);
    step->control_count++;
  }
}

static const char *guess_about(const oc_node *node, const oc_inferred *inferred) {
  if (inferred->stale) return "it has no shape rule, and a rewrite changed its inputs";
  return node->extra ? node->extra->guess : NULL;
}

static void add_step(const flattener *f, const oc_placement *at, uint32_t index) {
  oc_plan *plan = f->plan;
  const oc_node *node = &at->instance->graph->nodes.items[index];
  const oc_inferred *inferred = &at->instance->nodes[index];
  uint32_t first_inner = (uint32_t)plan->values.count;
  size_t body_count = place_bodies(f, at, index);

  uint32_t step = (uint32_t)plan->steps.count;
  uint32_t uses = oc_use_count(node);
  if (step == OC_MAX_NODES)
    oc_fail(plan->arena->guard, OPCOST_ERROR_LIMIT, "its calls expand past the limit of %d nodes",
            OC_MAX_NODES);
  *OC_PUSH(plan->arena, plan->steps) = (oc_step){.node = node,
                                                 .frame = at->frame,
                                                 .scope = scope_of(f, at->frame, node),
                                                 .guess = guess_about(node, inferred),
                                                 .runs = 1,
                                                 .first_link = (uint32_t)plan->links.count,
                                                 .use_count = uses,
                                                 .first_inner = first_inner,
                                                 .first_output = (uint32_t)plan->values.count,
                                                 .output_count = (uint16_t)inferred->count,
                                                 .enters = body_count > 0,
                                                 .isolated = inferred->isolated};
  if (oc_node_stream(node)) plan->has_streams = true;
  if (oc_node_phase(node)) plan->has_phases = true;
  add_values(plan, at, index, step);
  for (uint32_t i = 0; i < uses; i++) add_link(plan, input_value(at, node, i));
  for (size_t i = 0; i < body_count; i++)
    adopt_body(plan, step, &at->nodes[index].bodies[i], inferred->shaping->bodies.items[i].returns,
               runs_last(inferred->shaping, i));
  for (size_t i = 0; i < body_count; i++)
    match_results(plan, &plan->steps.items[step], &at->nodes[index].bodies[i]);
  link_controls(plan, at, &plan->steps.items[step]);
}

/* Edges that close loops come from nodes that had no values when their steps were added. */
static void close_loops(oc_plan *plan, const oc_placement *at) {
  const oc_graph *graph = at->instance->graph;
  for (size_t index = 0; index < graph->nodes.count; index++) {
    const oc_node *node = &graph->nodes.items[index];
    if (!node->joins || !at->instance->nodes[index].outputs) continue;
    const oc_step *step = &plan->steps.items[at->nodes[index].step];
    for (uint32_t i = 0; i < node->input_count; i++)
      plan->links.items[step->first_link + i] = input_value(at, node, i);
  }
}

static oc_placement place_instance(const flattener *f, const oc_instance *instance, oc_frame frame,
                                   const uint32_t *outer, bool *constant) {
  oc_plan *plan = f->plan;
  const oc_graph *graph = instance->graph;
  if (!frame.function)
    frame.function = oc_copy(plan->arena, &instance->function, 1, sizeof instance->function);
  frame.first = (uint32_t)plan->steps.count;
  frame.owner = OC_NONE;
  frame.repeat = f->copies[graph->id] > 0;
  f->copies[graph->id]++;
  oc_placement at = {.instance = instance,
                     .frame = oc_copy(plan->arena, &frame, 1, sizeof frame),
                     .nodes = OC_NEW(f->inference->scratch, oc_placed_node, graph->nodes.count),
                     .outer = outer,
                     .constant = constant};
  const uint32_t *order = graph->order;
  if (!plan->records && !oc_runs_as_written(&f->inference->context->policy))
    order = oc_run_order(f->inference->scratch, instance, constant);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    uint32_t index = order[i];
    if (!instance->nodes[index].outputs) continue;
    if (oc_is_op(&graph->nodes.items[index]))
      add_step(f, &at, index);
    else
      add_values(plan, &at, index, OC_NONE);
  }
  if (graph->has_loops) close_loops(plan, &at);
  at.frame->end = (uint32_t)plan->steps.count;
  *OC_PUSH(plan->arena, plan->frames) = at.frame;
  if (!frame.repeat) f->first_copies[graph->id] = at;
  return at;
}

static oc_placement place_top(const flattener *f, const oc_instance *instance) {
  bool *constant = OC_NEW(f->inference->scratch, bool, instance->graph->nodes.count);
  return place_instance(f, instance, (oc_frame){.prefix = "", .times = 1}, NULL, constant);
}

static void add_output(oc_plan *plan, const char *name, uint32_t value) {
  if (value == OC_ABSENT_VALUE) return;
  plan->values.items[value].fetched = true;
  *OC_PUSH(plan->arena, plan->outputs) = (oc_plan_output){name, value};
}

static bool is_needed_by_another(oc_plan *plan, uint32_t index) {
  const oc_step *step = &plan->steps.items[index];
  const uint32_t *consumers = oc_plan_consumers(plan)->starts + step->first_output;
  const uint32_t *followers = oc_plan_followers(plan)->starts + index;
  return consumers[0] != consumers[step->output_count] || followers[0] != followers[1];
}

/* With nothing fetched, the outputs are those of the ops that nothing reads. */
static void add_outputs(oc_plan *plan, const oc_placement *at) {
  const oc_instance *main = at->instance;
  for (size_t i = 0; i < main->wanted_count; i++) {
    const oc_terminal *wanted = &main->wanted[i];
    oc_edge edge = wanted->edge;
    if (edge.port == OC_NONE) edge.port = 0;
    add_output(plan, wanted->name, oc_value_at(at, edge, wanted->port_name));
  }
  if (main->wanted_count || plan->records) return;
  for (uint32_t i = at->frame->first; i < at->frame->end; i++) {
    const oc_step *step = &plan->steps.items[i];
    if (step->frame != at->frame || !step->output_count) continue;
    if (!is_needed_by_another(plan, i)) add_output(plan, NULL, step->first_output);
  }
}

static void start_plan(oc_plan *plan, const oc_inference *inference) {
  const oc_program *program = inference->bindings->program;
  size_t nodes = program->main->nodes.count;
  plan->records = program->records;
  OC_RESERVE(plan->arena, plan->steps, nodes);
  OC_RESERVE(plan->arena, plan->values, nodes + 1);
  OC_RESERVE(plan->arena, plan->links, nodes + 1); /* so that it is never NULL */
  *OC_PUSH(plan->arena, plan->values) =
      (oc_value){.tensor = inference->absent, .producer = OC_NONE, .same_as = OC_NONE};
}

oc_flattened oc_flatten(oc_plan *plan, oc_inference *inference) {
  const oc_program *program = inference->bindings->program;
  flattener f = {.plan = plan,
                 .inference = inference,
                 .copies = OC_NEW(inference->scratch, uint32_t, program->graphs.count),
                 .first_copies = OC_NEW(inference->scratch, oc_placement, program->graphs.count)};
  oc_flattened result = {.copies = f.copies};
  const oc_instance *main = oc_infer_main(inference);
  start_plan(plan, inference);
  for (size_t i = 0; i < program->graphs.count; i++) {
    const oc_graph *graph = program->graphs.items[i];
    if (graph == main->graph)
      result.main = place_top(&f, main);
    else if (graph->is_function && inference->context->policy.each_function)
      place_top(&f, oc_infer_function(inference, graph));
  }
  if (result.main.instance) add_outputs(plan, &result.main);
  oc_list_weights(plan, inference, f.first_copies);
  oc_list_variable_inputs(plan, inference);
  return result;
}
