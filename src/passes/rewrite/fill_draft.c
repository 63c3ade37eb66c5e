#include "passes/rewrite/fill_draft.h"

#include <string.h>

#include "graph/graph_copy.h"
#include "passes/infer/declared.h"

typedef struct filler {
  oc_draft *draft;
  const oc_bindings *bindings;
  const oc_costing *costing;
  const oc_plan *plan;
  const uint32_t *copies;   /* by graph */
  uint32_t *tensors;        /* by value of the plan: the draft's */
  uint32_t *nodes;          /* by step: the draft's node, or OC_NONE for a call that is inlined */
  const oc_op_type **types; /* by op type: the same in the draft's program */
  oc_map shared;            /* by node: the one copy of a constant of a repeated function */
} filler;

/* Where an instance's nodes go. */
typedef struct site {
  const oc_placement *from;
  uint32_t body;
  bool inlined;
  const char *device; /* of the calls around it, for nodes that have none */
  const char *guess;  /* NULL, or why an inlined call around it was marked */
} site;

static oc_draft_body *body_at(const filler *f, uint32_t body) {
  return &f->draft->bodies.items[body];
}

static const oc_tensor *type_of_value(const filler *f, uint32_t value) {
  return f->plan->values.items[value].tensor;
}

/* A name that reads the same in a report, once the node is in that body. */
static const char *name_within(const filler *f, const site *at, const char *name) {
  const char *calls = at->from->frame->prefix + strlen(body_at(f, at->body)->prefix);
  if (!*calls || !*name) return name;
  return oc_format(&f->draft->program->arena, "%s%s", calls, name);
}

static const char *const *output_names_within(const filler *f, const site *at,
                                              const oc_node *node) {
  if (!at->inlined || !node->output_names) return node->output_names;
  const char **names = OC_NEW(&f->draft->program->arena, const char *, node->output_count);
  for (uint32_t i = 0; i < node->output_count; i++)
    names[i] = name_within(f, at, node->output_names[i]);
  return names;
}

static const oc_op_type *type_in_draft(const filler *f, const oc_op_type *type) {
  if (!f->types[type->id]) f->types[type->id] = oc_adopt_type(f->draft->program, type);
  return f->types[type->id];
}

/* Gives a node's outputs their inferred tensors. */
static void take_outputs(const filler *f, uint32_t index, uint32_t first_value) {
  const oc_draft_node *node = oc_draft_node_at(f->draft, index);
  for (uint32_t i = 0; i < node->node.output_count; i++) {
    oc_draft_tensor *tensor = &f->draft->tensors.items[node->first_output + i];
    tensor->type = type_of_value(f, first_value + i);
    tensor->weight = f->costing->states[first_value + i].weight;
    f->tensors[first_value + i] = node->first_output + i;
  }
}

static uint32_t add_source(const filler *f, const site *at, uint32_t index) {
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  oc_declared declared = node->declared ? *node->declared : (oc_declared){0};
  const char *name = name_within(f, at, node->name);
  uint32_t added = oc_draft_add_source(f->draft, at->body, node->role, name, declared);
  oc_draft_node *copy = oc_draft_node_at(f->draft, added);
  copy->node.scope = node->scope;
  copy->node.no_gradient = node->no_gradient;
  if (node->is_buffer) oc_draft_make_buffer(f->draft, added);
  if (!at->from->instance->nodes[index].outputs) return added;
  take_outputs(f, added, at->from->nodes[index].first_value);
  /* The new program has no bindings, so its inputs declare what was bound. */
  if (at->body == OC_DRAFT_MAIN) oc_draft_declare_outputs(f->draft, added);
  return added;
}

/* What was declared holds for the inputs that the node has now, and perhaps for no others. */
static void restate_declared(const filler *f, uint32_t index, const oc_step *step) {
  oc_draft *draft = f->draft;
  uint32_t count = step->node->input_count;
  const uint32_t *inputs = oc_step_links(f->plan, step);
  const oc_tensor **types = OC_NEW(&draft->program->arena, const oc_tensor *, count);
  for (uint32_t i = 0; i < count; i++) types[i] = oc_draft_keep(draft, type_of_value(f, inputs[i]));
  oc_draft_declare_outputs(draft, index);
  oc_node_extra *extra = &oc_draft_node_at(draft, index)->extra;
  extra->declared_for = types;
  extra->declared_wins |= f->bindings->program->typed;
}

static bool is_fed(const filler *f, const site *at, uint32_t index) {
  if (at->from->instance->graph->nodes.items[index].role == OC_FEED) return true;
  return !at->from->outer && oc_binding_of(f->bindings, index);
}

static uint32_t add_op(const filler *f, const site *at, uint32_t index) {
  uint32_t step_index = at->from->nodes[index].step;
  const oc_step *step = &f->plan->steps.items[step_index];
  bool fed = is_fed(f, at, index);
  oc_node node = *step->node;
  node.name = name_within(f, at, node.name);
  node.type = type_in_draft(f, node.type);
  node.output_names = output_names_within(f, at, &node);
  node.output_count = step->output_count;
  node.control_count = step->control_count;
  node.scope = step->scope;
  if (!node.device) node.device = at->device;
  if (fed) node.role = OC_FEED;
  oc_draft_body *body = body_at(f, at->body);
  uint32_t added = oc_draft_add_node(f->draft, &node, at->body, body->nodes.last);
  if (fed) *OC_PUSH(f->draft->arena, body->inputs) = added;

  oc_draft_node *it = oc_draft_node_at(f->draft, added);
  it->step = step_index;
  it->extra.port_names = NULL; /* the plan's ports are numbers already */
  it->extra.changed_at = NULL;
  it->extra.group = 0; /* groups and hints describe the graph that their rewrite left */
  it->extra.hints = NULL;
  if (!it->extra.guess) it->extra.guess = at->guess;
  if (at->from->instance->nodes[index].stale) it->extra.guess = step->guess;
  take_outputs(f, added, step->first_output);
  bool given = at->from->instance->nodes[index].given;
  if (node.declared || fed || given) restate_declared(f, added, step);
  it->extra.declared_wins |= given;
  bool has_params = oc_own_result(f->costing, step_index)->work.params > 0;
  if (has_params && node.output_count) f->draft->tensors.items[it->first_output].parameter = true;
  f->nodes[step_index] = added;
  return added;
}

static bool is_constant(const filler *f, const site *at, uint32_t index) {
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  if (node->role != OC_OP) return node->role == OC_WEIGHT;
  if (oc_edge_count(node) || at->from->nodes[index].bodies) return false;
  return oc_own_result(f->costing, at->from->nodes[index].step)->work.persistent;
}

/* A function that runs twice has its weights once, so those go into the main graph. */
static void add_shared_constant(filler *f, const site *at, uint32_t index) {
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  bool is_new = false;
  oc_entry *entry = oc_map_put_address(&f->shared, node, &is_new);
  site in_main = *at;
  in_main.body = OC_DRAFT_MAIN;
  in_main.inlined = true;
  if (is_new && oc_is_op(node))
    entry->number = add_op(f, &in_main, index);
  else if (is_new)
    entry->number = add_source(f, &in_main, index);
  else if (at->from->instance->nodes[index].outputs)
    take_outputs(f, (uint32_t)entry->number, at->from->nodes[index].first_value);
}

static bool crosses_unchanged(const filler *f, uint32_t value, uint32_t same_as) {
  return oc_compare_types(type_of_value(f, value), type_of_value(f, same_as)) == OC_SAME_TYPE;
}

static bool passes_all_inputs(const filler *f, const oc_step *step, const oc_body *body,
                              const oc_placement *inner) {
  if (body->argument_count < step->node->input_count) return false;
  for (uint32_t i = 0; i < body->argument_count; i++) {
    uint32_t input = body->graph->inputs.items[i];
    uint32_t expected = i < step->node->input_count ? i : OC_NONE;
    if (body->sources[i] != expected) return false;
    if (!crosses_unchanged(f, inner->nodes[input].first_value, inner->outer[input])) return false;
  }
  return true;
}

static bool returns_all_results(const filler *f, const oc_step *step) {
  for (uint32_t value = step->first_output; value < step->first_output + step->output_count;
       value++) {
    uint32_t result = f->plan->values.items[value].same_as;
    if (result == OC_NONE || !crosses_unchanged(f, value, result)) return false;
  }
  return true;
}

/* Whether the node does nothing but run one graph once, with its own inputs and outputs. */
static bool is_plain_call(const filler *f, const oc_placement *from, uint32_t index) {
  const oc_placed_node *placed = &from->nodes[index];
  const oc_step *step = &f->plan->steps.items[placed->step];
  const oc_shaping *shaping = from->instance->nodes[index].shaping;
  if (!placed->bodies || shaping->bodies.count != 1) return false;
  const oc_body *body = shaping->bodies.items;
  bool runs_once = body->times == 1 && step->runs == 1 && !step->guess;
  if (!runs_once || !body->returns) return false;
  return passes_all_inputs(f, step, body, placed->bodies) && returns_all_results(f, step);
}

static void copy_instance(filler *f, const site *at);

static site site_within(const site *at, const oc_node *owner, const oc_placement *inner) {
  site within = *at;
  within.from = inner;
  if (owner->device) within.device = owner->device;
  return within;
}

static void inline_call(filler *f, const site *at, uint32_t index) {
  const oc_placed_node *placed = &at->from->nodes[index];
  const oc_step *step = &f->plan->steps.items[placed->step];
  site within = site_within(at, step->node, placed->bodies);
  within.inlined = true;
  const char *reason = oc_own_result(f->costing, placed->step)->work.reason;
  if (reason) within.guess = oc_intern_string(&f->draft->program->pool, reason);
  copy_instance(f, &within);
  for (uint32_t i = 0; i < step->output_count; i++) {
    uint32_t output = step->first_output + i;
    f->tensors[output] = f->tensors[f->plan->values.items[output].same_as];
  }
}

static void copy_results(const filler *f, const site *at) {
  const oc_instance *instance = at->from->instance;
  oc_draft_body *body = body_at(f, at->body);
  for (size_t i = 0; i < instance->result_count; i++) {
    const oc_terminal *result = &instance->wanted[i];
    uint32_t value = oc_value_at(at->from, result->edge, result->port_name);
    oc_draft_add_output(f->draft, at->body, f->tensors[value], result->name);
    body->outputs.items[i].declared = result->declared;
  }
}

/* Two branches may be one function, and then they share a copy. */
static bool repeats_earlier(const oc_placement *bodies, size_t index) {
  for (size_t i = 0; i < index; i++)
    if (bodies[i].instance->graph == bodies[index].instance->graph) return true;
  return false;
}

static void add_owner(filler *f, const site *at, uint32_t index) {
  const oc_placement *bodies = at->from->nodes[index].bodies;
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  size_t count = at->from->instance->nodes[index].shaping->bodies.count;
  uint32_t first = (uint32_t)f->draft->bodies.count;
  for (size_t i = 0; i < count; i++)
    if (!repeats_earlier(bodies, i))
      oc_draft_add_body(f->draft, bodies[i].instance->graph, at->body);
  uint32_t end = (uint32_t)f->draft->bodies.count;

  uint32_t body = first;
  for (size_t i = 0; i < count; i++) {
    if (repeats_earlier(bodies, i)) continue;
    site within = site_within(at, node, &bodies[i]);
    within.body = body++;
    within.inlined = false;
    body_at(f, within.body)->prefix = bodies[i].frame->prefix;
    copy_instance(f, &within);
    copy_results(f, &within);
  }
  uint32_t owner = add_op(f, at, index);
  oc_draft_node_at(f->draft, owner)->first_body = first;
  oc_draft_node_at(f->draft, owner)->body_count = end - first;
  for (body = first; body < end; body++) body_at(f, body)->owner = owner;
}

static void use_outer_value(const filler *f, const site *at, uint32_t index) {
  f->tensors[at->from->nodes[index].first_value] = f->tensors[at->from->outer[index]];
}

static void add_argument(const filler *f, const site *at, uint32_t index) {
  uint32_t tensor = oc_draft_node_at(f->draft, add_source(f, at, index))->first_output;
  f->draft->tensors.items[tensor].outer = f->tensors[at->from->outer[index]];
}

/* The inputs of an instance that has a caller. */
static void copy_arguments(const filler *f, const site *at) {
  const oc_graph *graph = at->from->instance->graph;
  for (size_t i = 0; i < graph->inputs.count; i++)
    if (at->inlined)
      use_outer_value(f, at, graph->inputs.items[i]);
    else
      add_argument(f, at, graph->inputs.items[i]);
  for (size_t i = 0; i < graph->captures.count; i++)
    use_outer_value(f, at, graph->captures.items[i].node);
}

/* A weight that nothing reads still counts among the parameters, unless a fetch prunes it. */
static bool is_wanted(const filler *f, const site *at, uint32_t index) {
  const oc_node *node = &at->from->instance->graph->nodes.items[index];
  bool is_main = !at->from->outer;
  if (node->role == OC_INPUT && !is_main) return false; /* copy_arguments() has those */
  if (at->from->instance->nodes[index].outputs) return true;
  return node->role == OC_WEIGHT && !(is_main && f->bindings->fetches.count);
}

static void copy_node(filler *f, const site *at, uint32_t index) {
  const oc_graph *graph = at->from->instance->graph;
  if (f->copies[graph->id] > 1 && is_constant(f, at, index))
    add_shared_constant(f, at, index);
  else if (!oc_is_op(&graph->nodes.items[index]))
    add_source(f, at, index);
  else if (!at->from->nodes[index].bodies)
    add_op(f, at, index);
  else if (is_plain_call(f, at->from, index))
    inline_call(f, at, index);
  else
    add_owner(f, at, index);
}

static void copy_instance(filler *f, const site *at) {
  const oc_graph *graph = at->from->instance->graph;
  if (at->from->outer) copy_arguments(f, at);
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (is_wanted(f, at, graph->order[i])) copy_node(f, at, graph->order[i]);
}

/* The draft's bodies read outer tensors directly, so their owner need not hold those for them. */
static void drop_captures(const filler *f, const oc_draft_node *owner) {
  for (uint32_t body = owner->first_body; body < owner->first_body + owner->body_count; body++) {
    const oc_graph *graph = body_at(f, body)->source;
    for (size_t i = 0; i < graph->captures.count; i++) {
      uint32_t edge = graph->captures.items[i].owner_edge;
      if (edge < oc_draft_use_count(owner))
        oc_draft_connect(f->draft, owner->first_use + edge, OC_DRAFT_ABSENT);
    }
  }
}

static void link_node(const filler *f, oc_draft_node *node) {
  const oc_step *step = &f->plan->steps.items[node->step];
  const uint32_t *links = oc_step_links(f->plan, step);
  for (uint32_t i = 0; i < oc_draft_use_count(node); i++)
    oc_draft_connect(f->draft, node->first_use + i, f->tensors[links[i]]);
  drop_captures(f, node);
  uint32_t *controls = OC_NEW(f->draft->arena, uint32_t, step->control_count);
  for (uint32_t i = 0; i < step->control_count; i++)
    controls[i] = f->nodes[links[step->use_count + i]];
  node->controls = controls;
}

void oc_fill_draft(oc_draft *draft, const oc_bindings *bindings, const oc_flattened *flattened,
                   const oc_costing *costing) {
  const oc_plan *plan = costing->context->plan;
  size_t type_count = bindings->program->op_types.entries.count;
  filler f = {.draft = draft,
              .bindings = bindings,
              .costing = costing,
              .plan = plan,
              .copies = flattened->copies,
              .tensors = OC_NEW(draft->arena, uint32_t, plan->values.count),
              .nodes = OC_NEW(draft->arena, uint32_t, plan->steps.count),
              .types = OC_NEW(draft->arena, const oc_op_type *, type_count),
              .shared = {.arena = draft->arena}};
  for (size_t i = 0; i < plan->steps.count; i++) f.nodes[i] = OC_NONE;
  OC_RESERVE(draft->arena, draft->nodes, plan->values.count);
  OC_RESERVE(draft->arena, draft->tensors, plan->values.count);
  OC_RESERVE(draft->arena, draft->uses, plan->links.count);

  copy_instance(&f, &(site){.from = &flattened->main, .body = OC_DRAFT_MAIN});
  /* Only now, since an edge that closes a loop comes from a later node. */
  for (uint32_t i = 0; i < draft->nodes.count; i++)
    if (draft->nodes.items[i].step != OC_NONE) link_node(&f, &draft->nodes.items[i]);
  for (size_t i = 0; i < plan->outputs.count; i++) {
    const oc_plan_output *output = &plan->outputs.items[i];
    oc_draft_add_output(draft, OC_DRAFT_MAIN, f.tensors[output->value], output->name);
  }
}
