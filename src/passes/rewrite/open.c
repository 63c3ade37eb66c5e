#include "passes/rewrite/open.h"

#include <string.h>

#include "graph/graph_copy.h"
#include "passes/infer/declared.h"

typedef struct opener {
  oc_draft *draft;
  const oc_bindings *bindings;
  const oc_costing *costing;
  const oc_plan *plan;
  const uint32_t *copies;   /* by graph */
  uint32_t *tensors;        /* by value of the plan: the draft's */
  uint32_t *nodes;          /* by step: the draft's node, or OC_NONE for a call that is inlined */
  const oc_op_type **types; /* by op type: the same in the draft's program */
  oc_map shared;            /* by node: the one copy of a constant of a repeated function */
} opener;

/* Where an instance's nodes go. */
typedef struct site {
  const oc_placement *from;
  uint32_t body;
  bool inlined;
  const char *device; /* of the calls around it, for nodes that have none */
  const char *guess;  /* NULL, or why an inlined call around it was marked */
} site;

static oc_draft_body *body_at(const opener *o, uint32_t body) {
  return &o->draft->bodies.items[body];
}

static const oc_tensor *type_of_value(const opener *o, uint32_t value) {
  return o->plan->values.items[value].tensor;
}

/* A name that reads the same in a report, once the node is in that body. */
static const char *name_within(const opener *o, const site *at, const char *name) {
  const char *calls = at->from->frame->prefix + strlen(body_at(o, at->body)->prefix);
  if (!*calls || !*name) return name;
  return oc_format(&o->draft->program->arena, "%s%s", calls, name);
}

static const char *const *output_names_within(const opener *o, const site *at,
                                              const oc_node *node) {
  if (!at->inlined || !node->output_names) return node->output_names;
  const char **names = OC_NEW(&o->draft->program->arena, const char *, node->output_count);
  for (uint32_t i = 0; i < node->output_count; i++)
    names[i] = name_within(o, at, node->output_names[i]);
  return names;
}

static const oc_op_type *type_in_draft(const opener *o, const oc_op_type *type) {
  if (!o->types[type->id]) o->types[type->id] = oc_adopt_type(o->draft->program, type);
  return o->types[type->id];
}

/* Gives a node's outputs their inferred tensors. */
static void take_outputs(const opener *o, uint32_t index, uint32_t first_value) {
  const oc_draft_node *node = oc_draft_node_at(o->draft, index);
  for (uint32_t i = 0; i < node->node.output_count; i++) {
    oc_draft_tensor *tensor = &o->draft->tensors.items[node->first_output + i];
    tensor->type = type_of_value(o, first_value + i);
    tensor->weight = o->costing->states[first_value + i].weight;
    o->tensors[first_value + i] = node->first_output + i;
  }
}

static uint32_t add_source(const opener *o, const site *at, uint32_t index) {
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  oc_declared declared = node->declared ? *node->declared : (oc_declared){0};
  const char *name = name_within(o, at, node->name);
  uint32_t added = oc_draft_add_source(o->draft, at->body, node->role, name, declared);
  oc_draft_node *copy = oc_draft_node_at(o->draft, added);
  copy->node.scope = node->scope;
  copy->node.no_gradient = node->no_gradient;
  if (node->is_buffer) oc_draft_make_buffer(o->draft, added);
  if (!at->from->instance->nodes[index].outputs) return added;
  take_outputs(o, added, at->from->nodes[index].first_value);
  /* The new program has no bindings, so its inputs declare what was bound. */
  if (at->body == OC_DRAFT_MAIN) oc_draft_declare_outputs(o->draft, added);
  return added;
}

/* What was declared holds for the inputs that the node has now, and perhaps for no others. */
static void restate_declared(const opener *o, uint32_t index, const oc_step *step) {
  oc_draft *draft = o->draft;
  uint32_t count = step->node->input_count;
  const uint32_t *inputs = oc_step_links(o->plan, step);
  const oc_tensor **types = OC_NEW(&draft->program->arena, const oc_tensor *, count);
  for (uint32_t i = 0; i < count; i++) types[i] = oc_draft_keep(draft, type_of_value(o, inputs[i]));
  oc_draft_declare_outputs(draft, index);
  oc_node_extra *extra = &oc_draft_node_at(draft, index)->extra;
  extra->declared_for = types;
  extra->declared_wins |= o->bindings->program->typed;
}

static bool is_fed(const opener *o, const site *at, uint32_t index) {
  if (at->from->instance->graph->nodes.items[index].role == OC_FEED) return true;
  return !at->from->outer && oc_binding_of(o->bindings, index);
}

static uint32_t add_op(const opener *o, const site *at, uint32_t index) {
  uint32_t step_index = at->from->nodes[index].step;
  const oc_step *step = &o->plan->steps.items[step_index];
  bool fed = is_fed(o, at, index);
  oc_node node = *step->node;
  node.name = name_within(o, at, node.name);
  node.type = type_in_draft(o, node.type);
  node.output_names = output_names_within(o, at, &node);
  node.output_count = step->output_count;
  node.control_count = step->control_count;
  node.scope = step->scope;
  if (!node.device) node.device = at->device;
  if (fed) node.role = OC_FEED;
  oc_draft_body *body = body_at(o, at->body);
  uint32_t added = oc_draft_add_node(o->draft, &node, at->body, body->nodes.last);
  if (fed) *OC_PUSH(o->draft->arena, body->inputs) = added;

  oc_draft_node *it = oc_draft_node_at(o->draft, added);
  it->step = step_index;
  it->extra.port_names = NULL; /* the plan's ports are numbers already */
  it->extra.changed_at = NULL;
  it->extra.group = 0; /* groups and hints describe the graph that their rewrite left */
  it->extra.hints = NULL;
  if (!it->extra.guess) it->extra.guess = at->guess;
  if (at->from->instance->nodes[index].stale) it->extra.guess = step->guess;
  take_outputs(o, added, step->first_output);
  bool given = at->from->instance->nodes[index].given;
  if (node.declared || fed || given) restate_declared(o, added, step);
  it->extra.declared_wins |= given;
  bool has_params = oc_own_result(o->costing, step_index)->work.params > 0;
  if (has_params && node.output_count) o->draft->tensors.items[it->first_output].parameter = true;
  o->nodes[step_index] = added;
  return added;
}

static bool is_constant(const opener *o, const site *at, uint32_t index) {
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  if (node->role != OC_OP) return node->role == OC_WEIGHT;
  if (oc_edge_count(node) || at->from->nodes[index].bodies) return false;
  return oc_own_result(o->costing, at->from->nodes[index].step)->work.persistent;
}

/* A function that runs twice has its weights once, so those go into the main graph. */
static void add_shared_constant(opener *o, const site *at, uint32_t index) {
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  bool is_new = false;
  oc_entry *entry = oc_map_put(&o->shared, (const void *)&node, sizeof(const oc_node *), &is_new);
  site in_main = *at;
  in_main.body = OC_DRAFT_MAIN;
  in_main.inlined = true;
  if (is_new && oc_is_op(node))
    entry->number = add_op(o, &in_main, index);
  else if (is_new)
    entry->number = add_source(o, &in_main, index);
  else if (at->from->instance->nodes[index].outputs)
    take_outputs(o, (uint32_t)entry->number, at->from->nodes[index].first_value);
}

static bool crosses_unchanged(const opener *o, uint32_t value, uint32_t same_as) {
  return oc_compare_types(type_of_value(o, value), type_of_value(o, same_as)) == OC_SAME_TYPE;
}

static bool passes_all_inputs(const opener *o, const oc_step *step, const oc_body *body,
                              const oc_placement *inner) {
  if (body->argument_count < step->node->input_count) return false;
  for (uint32_t i = 0; i < body->argument_count; i++) {
    uint32_t input = body->graph->inputs.items[i];
    uint32_t expected = i < step->node->input_count ? i : OC_NONE;
    if (body->sources[i] != expected) return false;
    if (!crosses_unchanged(o, inner->nodes[input].first_value, inner->outer[input])) return false;
  }
  return true;
}

static bool returns_all_results(const opener *o, const oc_step *step) {
  for (uint32_t value = step->first_output; value < step->first_output + step->output_count;
       value++) {
    uint32_t result = o->plan->values.items[value].same_as;
    if (result == OC_NONE || !crosses_unchanged(o, value, result)) return false;
  }
  return true;
}

/* Whether the node does nothing but run one graph once, with its own inputs and outputs. */
static bool is_plain_call(const opener *o, const oc_placement *from, uint32_t index) {
  const oc_placed_node *placed = &from->nodes[index];
  const oc_step *step = &o->plan->steps.items[placed->step];
  const oc_shaping *shaping = from->instance->nodes[index].shaping;
  if (!placed->bodies || shaping->bodies.count != 1) return false;
  const oc_body *body = shaping->bodies.items;
  bool runs_once = body->times == 1 && step->runs == 1 && !step->guess;
  if (!runs_once || !body->returns) return false;
  return passes_all_inputs(o, step, body, placed->bodies) && returns_all_results(o, step);
}

static void copy_instance(opener *o, const site *at);

static site site_within(const site *at, const oc_node *owner, const oc_placement *inner) {
  site within = *at;
  within.from = inner;
  if (owner->device) within.device = owner->device;
  return within;
}

static void inline_call(opener *o, const site *at, uint32_t index) {
  const oc_placed_node *placed = &at->from->nodes[index];
  const oc_step *step = &o->plan->steps.items[placed->step];
  site within = site_within(at, step->node, placed->bodies);
  within.inlined = true;
  const char *reason = oc_own_result(o->costing, placed->step)->work.reason;
  if (reason) within.guess = oc_intern_string(&o->draft->program->pool, reason);
  copy_instance(o, &within);
  for (uint32_t i = 0; i < step->output_count; i++) {
    uint32_t output = step->first_output + i;
    o->tensors[output] = o->tensors[o->plan->values.items[output].same_as];
  }
}

static void copy_results(const opener *o, const site *at) {
  const oc_instance *instance = at->from->instance;
  oc_draft_body *body = body_at(o, at->body);
  for (size_t i = 0; i < instance->result_count; i++) {
    const oc_terminal *result = &instance->wanted[i];
    uint32_t value = oc_value_at(at->from, result->edge, result->port_name);
    oc_draft_add_output(o->draft, at->body, o->tensors[value], result->name);
    body->outputs.items[i].declared = result->declared;
  }
}

/* Two branches may be one function, and then they share a copy. */
static bool repeats_earlier(const oc_placement *bodies, size_t index) {
  for (size_t i = 0; i < index; i++)
    if (bodies[i].instance->graph == bodies[index].instance->graph) return true;
  return false;
}

static void add_owner(opener *o, const site *at, uint32_t index) {
  const oc_placement *bodies = at->from->nodes[index].bodies;
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  size_t count = at->from->instance->nodes[index].shaping->bodies.count;
  uint32_t first = (uint32_t)o->draft->bodies.count;
  for (size_t i = 0; i < count; i++)
    if (!repeats_earlier(bodies, i))
      oc_draft_add_body(o->draft, bodies[i].instance->graph, at->body);
  uint32_t end = (uint32_t)o->draft->bodies.count;

  uint32_t body = first;
  for (size_t i = 0; i < count; i++) {
    if (repeats_earlier(bodies, i)) continue;
    site within = site_within(at, node, &bodies[i]);
    within.body = body++;
    within.inlined = false;
    body_at(o, within.body)->prefix = bodies[i].frame->prefix;
    copy_instance(o, &within);
    copy_results(o, &within);
  }
  uint32_t owner = add_op(o, at, index);
  oc_draft_node_at(o->draft, owner)->first_body = first;
  oc_draft_node_at(o->draft, owner)->body_count = end - first;
  for (body = first; body < end; body++) body_at(o, body)->owner = owner;
}

static void use_outer_value(const opener *o, const site *at, uint32_t index) {
  o->tensors[at->from->nodes[index].first_value] = o->tensors[at->from->outer[index]];
}

static void add_argument(const opener *o, const site *at, uint32_t index) {
  uint32_t tensor = oc_draft_node_at(o->draft, add_source(o, at, index))->first_output;
  o->draft->tensors.items[tensor].outer = o->tensors[at->from->outer[index]];
}

/* The inputs of an instance that has a caller. */
static void copy_arguments(const opener *o, const site *at) {
  const oc_graph *graph = at->from->instance->graph;
  for (size_t i = 0; i < graph->inputs.count; i++)
    if (at->inlined)
      use_outer_value(o, at, graph->inputs.items[i]);
    else
      add_argument(o, at, graph->inputs.items[i]);
  for (size_t i = 0; i < graph->captures.count; i++)
    use_outer_value(o, at, graph->captures.items[i].node);
}

/* A weight that nothing reads counts among the parameters all the same, unless a fetch prunes it.
 */
static bool is_wanted(const opener *o, const site *at, uint32_t index) {
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  bool is_main = !at->from->outer;
  if (node->role == OC_INPUT && !is_main) return false; /* copy_arguments() has those */
  if (at->from->instance->nodes[index].outputs) return true;
  return node->role == OC_WEIGHT && !(is_main && o->bindings->fetches.count);
}

static void copy_node(opener *o, const site *at, uint32_t index) {
  const oc_graph *graph = at->from->instance->graph;
  if (o->copies[graph->id] > 1 && is_constant(o, at, index))
    add_shared_constant(o, at, index);
  else if (!oc_is_op(&graph->nodes.items[index]))
    add_source(o, at, index);
  else if (!at->from->nodes[index].bodies)
    add_op(o, at, index);
  else if (is_plain_call(o, at->from, index))
    inline_call(o, at, index);
  else
    add_owner(o, at, index);
}

static void copy_instance(opener *o, const site *at) {
  const oc_graph *graph = at->from->instance->graph;
  if (at->from->outer) copy_arguments(o, at);
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (is_wanted(o, at, graph->order[i])) copy_node(o, at, graph->order[i]);
}

/* The draft's bodies read outer tensors directly, so their owner need not hold those for them. */
static void drop_captures(const opener *o, const oc_draft_node *owner) {
  for (uint32_t body = owner->first_body; body < owner->first_body + owner->body_count; body++) {
    const oc_graph *graph = body_at(o, body)->source;
    for (size_t i = 0; i < graph->captures.count; i++) {
      uint32_t edge = graph->captures.items[i].owner_edge;
      if (edge < oc_draft_use_count(owner))
        oc_draft_connect(o->draft, owner->first_use + edge, OC_DRAFT_ABSENT);
    }
  }
}

static void link_node(const opener *o, oc_draft_node *node) {
  const oc_step *step = &o->plan->steps.items[node->step];
  const uint32_t *links = oc_step_links(o->plan, step);
  for (uint32_t i = 0; i < oc_draft_use_count(node); i++)
    oc_draft_connect(o->draft, node->first_use + i, o->tensors[links[i]]);
  drop_captures(o, node);
  uint32_t *controls = OC_NEW(o->draft->arena, uint32_t, step->control_count);
  for (uint32_t i = 0; i < step->control_count; i++)
    controls[i] = o->nodes[links[step->use_count + i]];
  node->controls = controls;
}

void oc_fill_draft(oc_draft *draft, const oc_bindings *bindings, const oc_flattened *flattened,
                   const oc_costing *costing) {
  const oc_plan *plan = costing->context->plan;
  size_t type_count = bindings->program->op_types.entries.count;
  opener o = {.draft = draft,
              .bindings = bindings,
              .costing = costing,
              .plan = plan,
              .copies = flattened->copies,
              .tensors = OC_NEW(draft->arena, uint32_t, plan->values.count),
              .nodes = OC_NEW(draft->arena, uint32_t, plan->steps.count),
              .types = OC_NEW(draft->arena, const oc_op_type *, type_count),
              .shared = {.arena = draft->arena}};
  for (size_t i = 0; i < plan->steps.count; i++) o.nodes[i] = OC_NONE;
  OC_RESERVE(draft->arena, draft->nodes, plan->values.count);
  OC_RESERVE(draft->arena, draft->tensors, plan->values.count);
  OC_RESERVE(draft->arena, draft->uses, plan->links.count);

  copy_instance(&o, &(site){.from = &flattened->main, .body = OC_DRAFT_MAIN});
  /* Only now, since an edge that closes a loop comes from a later node. */
  for (uint32_t i = 0; i < draft->nodes.count; i++)
    if (draft->nodes.items[i].step != OC_NONE) link_node(&o, &draft->nodes.items[i]);
  for (size_t i = 0; i < plan->outputs.count; i++) {
    const oc_plan_output *output = &plan->outputs.items[i];
    oc_draft_add_output(draft, OC_DRAFT_MAIN, o.tensors[output->value], output->name);
  }
}
