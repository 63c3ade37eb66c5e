#include "graph/draft_program.h"

#include "graph/draft_check.h"
#include "graph/graph_copy.h"
#include "graph/order.h"

typedef struct writer {
  const oc_draft *draft;
  oc_program *program;
  const bool *live;
  uint32_t *positions; /* by node of the draft: its index in its graph */
  oc_copier copier;
} writer;

/* A body, while its graph is being filled. */
typedef struct level {
  uint32_t body;
  oc_graph *graph;
  struct level *outer;
  oc_map captures;        /* by tensor of an outer body: the input node that stands for it */
  OC_LIST(oc_edge) edges; /* of the node being linked, to which its bodies add their captures */
} level;

static oc_edge edge_to(const writer *w, level *at, uint32_t tensor);

static uint32_t capture(const writer *w, level *at, uint32_t tensor) {
  oc_arena *arena = &w->program->arena;
  const char *name = oc_draft_tensor_name(arena, w->draft, tensor);
  uint32_t node = oc_graph_add_source(w->program, at->graph, OC_INPUT, name, (oc_declared){0});
  oc_edge outer_edge = edge_to(w, at->outer, tensor);
  *OC_PUSH(arena, at->graph->captures) = (oc_capture){node, (uint32_t)at->outer->edges.count};
  *OC_PUSH(w->draft->arena, at->outer->edges) = outer_edge;
  return node;
}

static oc_edge edge_to(const writer *w, level *at, uint32_t tensor) {
  if (tensor == OC_DRAFT_ABSENT) return (oc_edge){OC_NONE, 0};
  uint32_t index = w->draft->tensors.items[tensor].node;
  const oc_draft_node *producer = oc_draft_node_at(w->draft, index);
  if (producer->body == at->body)
    return (oc_edge){w->positions[index], tensor - producer->first_output};
  bool added = false;
  oc_entry *entry = oc_map_put(&at->captures, &tensor, sizeof tensor, &added);
  if (added) entry->number = capture(w, at, tensor);
  return (oc_edge){(uint32_t)entry->number, 0};
}

static void add_node(const writer *w, const level *at, uint32_t index) {
  const oc_draft_node *it = oc_draft_node_at(w->draft, index);
  oc_node node = it->node;
  node.kept = oc_is_op(&node) && oc_draft_is_root(it);
  if (!oc_extra_is_blank(&it->extra))
    node.extra = oc_copy(&w->program->arena, &it->extra, 1, sizeof it->extra);
  w->positions[index] = oc_graph_add(w->program, at->graph, &node);
}

static oc_graph *write_body(writer *w, uint32_t body, level *outer);

static void link_node(writer *w, level *at, uint32_t index) {
  oc_arena *scratch = w->draft->arena;
  const oc_draft_node *it = oc_draft_node_at(w->draft, index);
  at->edges.count = 0;
  for (uint32_t i = 0; i < oc_draft_use_count(it); i++) {
    oc_edge edge = edge_to(w, at, oc_draft_input(w->draft, it, i));
    *OC_PUSH(scratch, at->edges) = edge;
  }
  oc_substitute *bodies = OC_NEW(scratch, oc_substitute, it->body_count);
  for (uint32_t i = 0; i < it->body_count; i++) {
    bodies[i].original = w->draft->bodies.items[it->first_body + i].source;
    bodies[i].replacement = write_body(w, it->first_body + i, at);
  }
  size_t data_edges = at->edges.count;
  for (uint32_t i = 0; i < it->node.control_count; i++) {
    uint32_t before = oc_draft_control(w->draft, it, i);
    if (before != OC_NONE) *OC_PUSH(scratch, at->edges) = (oc_edge){w->positions[before], OC_NONE};
  }

  oc_node *node = &at->graph->nodes.items[w->positions[index]];
  node->edges = oc_copy(&w->program->arena, at->edges.items, at->edges.count, sizeof(oc_edge));
  node->capture_count = (uint32_t)data_edges - node->input_count;
  node->control_count = (uint32_t)(at->edges.count - data_edges);
  oc_adopt_graphs(&w->copier, node, bodies, it->body_count);
}

static void write_inputs(const writer *w, const level *at) {
  const oc_draft_body *body = &w->draft->bodies.items[at->body];
  oc_arena *arena = &w->program->arena;
  for (size_t i = 0; i < body->inputs.count; i++) {
    uint32_t index = body->inputs.items[i];
    if (!w->live[index]) continue;
    oc_terminal feed = {.name = oc_draft_node_at(w->draft, index)->node.name,
                        .edge = {w->positions[index], 0}};
    *OC_PUSH(arena, at->graph->inputs) = feed.edge.node;
    if (!at->outer) *OC_PUSH(arena, w->program->feeds) = feed;
  }
}

static void write_outputs(const writer *w, level *at) {
  const oc_draft_body *body = &w->draft->bodies.items[at->body];
  for (size_t i = 0; i < body->outputs.count; i++) {
    const oc_draft_output *output = &body->outputs.items[i];
    oc_edge edge = edge_to(w, at, w->draft->uses.items[output->use].tensor);
    *OC_PUSH(&w->program->arena, at->graph->outputs) =
        (oc_terminal){.name = output->name, .edge = edge, .declared = output->declared};
  }
}

static uint32_t next_node(const writer *w, uint32_t node) {
  return oc_draft_node_at(w->draft, node)->among.next;
}

static oc_graph *write_body(writer *w, uint32_t index, level *outer) {
  const oc_draft_body *body = &w->draft->bodies.items[index];
  level at = {.body = index,
              .graph = oc_graph_new(w->program, body->source->name),
              .outer = outer,
              .captures = {.arena = w->draft->arena}};
  at.graph->is_function = body->source->is_function;
  for (uint32_t node = body->nodes.first; node != OC_NONE; node = next_node(w, node))
    if (w->live[node]) add_node(w, &at, node);
  for (uint32_t node = body->nodes.first; node != OC_NONE; node = next_node(w, node))
    if (w->live[node]) link_node(w, &at, node);
  write_inputs(w, &at);
  write_outputs(w, &at);
  return at.graph;
}

void oc_draft_finish(const oc_draft *draft) {
  writer w = {.draft = draft,
              .program = draft->program,
              .live = oc_draft_find_live(draft),
              .positions = OC_NEW(draft->arena, uint32_t, draft->nodes.count),
              .copier = oc_copier_new(draft->program, draft->arena)};
  draft->program->main = write_body(&w, OC_DRAFT_MAIN, NULL);
  oc_program_finish(draft->program);
}
