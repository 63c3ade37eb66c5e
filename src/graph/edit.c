#include "graph/edit.h"

#include <string.h>

#include "graph/lookup.h"
#include "graph/order.h"
#include "graph/scope.h"

/* ---- The copy ---- */

oc_program *oc_new_parts(oc_arena *owner, const oc_program *original) {
  oc_program *parts = oc_program_new(owner, original->name);
  oc_pool_init(&parts->pool, &parts->arena, &original->pool);
  parts->op_types = oc_map_copy(&parts->arena, &original->op_types);
  return parts;
}

/* Gives a list items of its own, and room for one more. */
#define OWN_LIST(arena, list)                                                                      \
  ((list).items = copy_with_room(arena, (list).items, (list).count, sizeof *(list).items),         \
   (list).capacity = (list).count + 1)

static void *copy_with_room(oc_arena *arena, const void *items, size_t count, size_t size) {
  void *copy = oc_alloc(arena, count + 1, size);
  return count ? memcpy(copy, items, count * size) : copy;
}

static void own_edges(oc_arena *arena, oc_graph *graph) {
  size_t count = 0;
  for (size_t i = 0; i < graph->nodes.count; i++) count += oc_edge_count(&graph->nodes.items[i]);
  oc_edge *edges = OC_NEW(arena, oc_edge, count);
  for (size_t i = 0; i < graph->nodes.count; i++) {
    oc_node *node = &graph->nodes.items[i];
    for (uint32_t e = 0; e < oc_edge_count(node); e++) edges[e] = node->edges[e];
    node->edges = edges;
    edges += oc_edge_count(node);
  }
}

/* It takes the place of a body in the program's list, so that its weights no longer count. */
static const oc_graph EMPTY_GRAPH = {.name = ""};

static void drop_body(void *program, const oc_graph *body) {
  if (body->is_function) return;
  oc_program *it = program;
  for (size_t i = 0; i < body->nodes.count; i++)
    oc_for_graphs_of(&body->nodes.items[i], drop_body, program);
  it->node_count -= it->graphs.items[body->id]->nodes.count;
  it->graphs.items[body->id] = (oc_graph *)&EMPTY_GRAPH;
}

static oc_node *node_at(const oc_program *program, uint32_t index) {
  return &program->main->nodes.items[index];
}

static void put_in(oc_program *copy, const oc_replacement *latest, oc_arena *scratch) {
  if (!latest) return;
  bool *is_replaced = OC_NEW(scratch, bool, copy->main->nodes.count);
  for (const oc_replacement *it = latest; it; it = it->earlier) {
    oc_for_graphs_of(it->old, drop_body, copy);
    copy->contradicted |= it->contradicts;
    if (!is_replaced[it->index]) *node_at(copy, it->index) = it->node;
    is_replaced[it->index] = true;
  }
}

oc_program *oc_begin_edit(oc_edit *edit, oc_arena *owner, const oc_replacement *replacements) {
  oc_program *copy = oc_program_alias(owner, edit->program);
  oc_arena *arena = &copy->arena;
  oc_graph *main = oc_copy(arena, copy->main, 1, sizeof *main);
  copy->pool.parent = &edit->parts->pool;
  copy->main = main;
  copy->graphs.items[main->id] = main;
  OWN_LIST(arena, copy->feeds);
  OWN_LIST(arena, main->nodes);
  OWN_LIST(arena, main->inputs);
  OWN_LIST(arena, main->outputs);
  put_in(copy, replacements, edit->scratch);
  own_edges(arena, main);
  edit->program = copy;
  return copy;
}

void oc_end_edit(oc_program *copy, const oc_edit *edit) {
  copy->op_types = oc_map_copy(&copy->arena, &edit->parts->op_types);
  oc_order_graph(copy, copy->main, edit->scratch);
}

/* ---- Edges ---- */

static _Noreturn void refuse_named_port(const oc_edit *edit, const char *name) {
  oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT,
          "'%s' picks an op's output by its role, as in a TensorFlow function, so it cannot be "
          "moved: replace that node",
          name);
}

static void shift(uint32_t *node, uint32_t first, int by) {
  if (*node != OC_NONE && *node >= first) *node += (uint32_t)by;
}

/* After the nodes from `first` on have moved by one place. */
static void renumber(oc_program *program, uint32_t first, int by) {
  oc_graph *graph = program->main;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    for (uint32_t e = 0; e < oc_edge_count(node); e++) shift(&node->edges[e].node, first, by);
  }
  for (size_t i = 0; i < graph->inputs.count; i++) shift(&graph->inputs.items[i], first, by);
  for (size_t i = 0; i < graph->outputs.count; i++)
    shift(&graph->outputs.items[i].edge.node, first, by);
  for (size_t i = 0; i < program->feeds.count; i++)
    shift(&program->feeds.items[i].edge.node, first, by);
}

static oc_declared declared_at(const oc_program *program, oc_edge edge) {
  return oc_declared_output(node_at(program, edge.node), edge.port);
}

/* ---- Inserting ---- */

static const char *unused_name(const oc_edit *edit, const oc_op_type *type) {
  for (size_t number = edit->program->main->nodes.count;; number++) {
    const char *name = oc_format(edit->scratch, "%s_%zu", type->name, number);
    if (oc_find_edge(edit->program->main, name).node == OC_NONE)
      return oc_program_name(edit->parts, name, strlen(name));
  }
}

static void take_over_readers(const oc_edit *edit, uint32_t index) {
  const oc_node *node = node_at(edit->program, index);
  oc_edge taken = node->edges[0];
  oc_reader_list later = oc_readers_of(edit, taken.node, index + 1);
  for (size_t i = 0; i < later.count; i++) {
    const oc_reader *it = &later.items[i];
    if (it->names_port) refuse_named_port(edit, it->name);
    if (it->edge->port == taken.port) *it->edge = (oc_edge){index, 0};
  }
}

static void insert_at(oc_program *copy, uint32_t index, const oc_node *node) {
  uint32_t last = oc_graph_add(copy, copy->main, node);
  memmove(node_at(copy, index + 1), node_at(copy, index), (last - index) * sizeof *node);
  *node_at(copy, index) = *node;
  renumber(copy, index, 1);
}

/* A node that lists no outputs has one, called like itself. */
static void complete_names(const oc_edit *edit, oc_node *node) {
  if (!*node->name) node->name = unused_name(edit, node->type);
  if (node->output_count) return;
  oc_check_tensor_name(edit, node->name, OC_NONE);
  const char **names = OC_NEW(&edit->parts->arena, const char *, 1);
  names[0] = node->name;
  node->output_names = names;
  node->output_count = 1;
}

static void check_can_take_over(const oc_edit *edit, const oc_node *node) {
  bool has_first_input = node->input_count && node->edges[0].node != OC_NONE;
  if (!has_first_input || !*node->output_names[0])
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT,
            "node '%s' needs a first input and a first output to take over", node->name);
}

void oc_insert_node(oc_program *copy, const oc_edit *edit, const char *after,
                    const oc_new_node *given) {
  uint32_t index = after ? oc_find_node(edit, after) + 1 : (uint32_t)copy->main->nodes.count;
  oc_check_new_names(edit, &given->op, OC_NONE);
  oc_node node = oc_start_node(edit, given);
  complete_names(edit, &node);
  node.scope = given->scope ? given->scope : oc_scope_of_name(&edit->parts->pool, node.name);
  node.device = given->device;
  oc_link_inputs(edit, &node, given, NULL);

  oc_declared *declared = oc_given_types(edit, &node, &given->op);
  node.declared = declared;
  if (given->takes_over) {
    check_can_take_over(edit, &node);
    copy->contradicted |=
        oc_take_over_type(edit, node.name, declared, declared_at(copy, node.edges[0]));
  }
  insert_at(copy, index, &node);
  if (given->takes_over) take_over_readers(edit, index);
}

void oc_add_weight(oc_program *copy, const oc_edit *edit, const char *name, oc_declared declared) {
  oc_check_tensor_name(edit, name, OC_NONE);
  oc_node node = {.name = name, .role = OC_WEIGHT, .output_count = 1, .edited = true};
  node.declared = oc_copy(&edit->parts->arena, &declared, 1, sizeof declared);
  oc_graph_add(copy, copy->main, &node);
}

/* ---- Removing ---- */

/* What read an output of the node reads its input at the same position. What waited for it waits
 * for the node that makes its first input. */
static void bypass(oc_program *copy, const oc_edit *edit, const oc_node *node,
                   const oc_reader *it) {
  bool only_waits = it->edge->port == OC_NONE;
  uint32_t position = only_waits ? 0 : it->edge->port;
  if (position >= node->input_count || node->edges[position].node == OC_NONE)
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT,
            "'%s' still needs '%s', which has no input to take its place", it->name, node->name);
  if (it->names_port) refuse_named_port(edit, it->name);
  if (oc_port_name(node, position)) refuse_named_port(edit, node->name);
  oc_edge input = node->edges[position];
  if (only_waits)
    input.port = OC_NONE;
  else
    copy->contradicted |=
        oc_contradicts(edit, node->name, declared_at(copy, *it->edge), declared_at(copy, input));
  *it->edge = input;
}

void oc_remove_node(oc_program *copy, const oc_edit *edit, const char *name) {
  uint32_t index = oc_find_node_to_take_out(edit, name);
  oc_node *node = node_at(copy, index);
  oc_for_graphs_of(node, drop_body, copy);
  oc_reader_list all = oc_readers_of(edit, index, 0);
  for (size_t i = 0; i < all.count; i++) bypass(copy, edit, node, &all.items[i]);
  size_t later = copy->main->nodes.count - index - 1;
  memmove(node, node + 1, later * sizeof *node);
  copy->main->nodes.count--;
  copy->node_count--;
  renumber(copy, index + 1, -1);
}
