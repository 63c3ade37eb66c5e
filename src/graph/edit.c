#include "graph/edit.h"

#include <string.h>

#include "base/suggest.h"
#include "graph/graph_copy.h"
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

static void refuse_call_of_main(void *program, const oc_graph *graph) {
  const oc_program *it = program;
  if (graph == it->main)
    oc_fail(it->arena.guard, OPCOST_ERROR_ARGUMENT,
            "'%s' cannot be edited, since another function calls it", graph->name);
}

static void check_editable(const oc_program *program) {
  if (program->records)
    oc_fail(program->arena.guard, OPCOST_ERROR_ARGUMENT, "op records are no graph to edit");
  for (size_t g = 0; program->main->is_function && g < program->graphs.count; g++) {
    const oc_graph *graph = program->graphs.items[g];
    for (size_t i = 0; i < graph->nodes.count; i++)
      oc_for_graphs_of(&graph->nodes.items[i], refuse_call_of_main, (void *)program);
  }
}

oc_edit oc_begin_edit(oc_arena *owner, const oc_program *program, oc_program *parts,
                      oc_arena *scratch) {
  check_editable(program);
  oc_program *copy = oc_program_alias(owner, program);
  oc_arena *arena = &copy->arena;
  oc_graph *main = oc_copy(arena, program->main, 1, sizeof *main);
  copy->pool.parent = &parts->pool;
  copy->main = main;
  copy->graphs.items[main->id] = main;
  OWN_LIST(arena, copy->feeds);
  OWN_LIST(arena, main->nodes);
  OWN_LIST(arena, main->inputs);
  OWN_LIST(arena, main->outputs);
  own_edges(arena, main);
  return (oc_edit){copy, parts, scratch};
}

void oc_end_edit(const oc_edit *edit) {
  oc_program *program = edit->program;
  program->op_types = oc_map_copy(&program->arena, &edit->parts->op_types);
  oc_order_graph(program, program->main, edit->scratch);
}

/* ---- Names ---- */

static oc_node *node_at(const oc_edit *edit, uint32_t index) {
  return &edit->program->main->nodes.items[index];
}

static uint32_t node_count(const oc_edit *edit) {
  return (uint32_t)edit->program->main->nodes.count;
}

/* OC_NONE if there is none. An op wins against a weight or an input of the same name. */
static uint32_t node_called(const oc_edit *edit, const char *name) {
  uint32_t found = OC_NONE;
  for (uint32_t i = 0; i < node_count(edit); i++) {
    if (strcmp(node_at(edit, i)->name, name) != 0) continue;
    if (oc_is_op(node_at(edit, i))) return i;
    found = i;
  }
  return found;
}

static uint32_t find_node(const oc_edit *edit, const char *name) {
  uint32_t index = node_called(edit, name);
  if (index != OC_NONE) return index;
  oc_suggestion nearest = {.given = name};
  for (uint32_t i = 0; i < node_count(edit); i++) oc_suggest(&nearest, node_at(edit, i)->name);
  oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "the main graph has no node '%s'%s", name,
          oc_suggestion_text(&nearest));
}

static bool makes_tensor(const oc_node *node, const char *name) {
  if (!oc_is_op(node)) return strcmp(node->name, name) == 0;
  for (uint32_t port = 0; node->output_names && port < node->output_count; port++)
    if (strcmp(node->output_names[port], name) == 0) return true;
  return false;
}

/* The node `except` is the one that is being replaced, or OC_NONE. */
static void check_tensor_name(const oc_edit *edit, const char *name, uint32_t except) {
  for (uint32_t i = 0; *name && i < node_count(edit); i++)
    if (i != except && makes_tensor(node_at(edit, i), name))
      oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "two tensors are called '%s'", name);
}

static void check_names(const oc_edit *edit, const oc_named_op *op, uint32_t except) {
  uint32_t namesake = *op->name ? node_called(edit, op->name) : OC_NONE;
  if (namesake != OC_NONE && namesake != except)
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "two nodes are called '%s'", op->name);
  oc_map own = {.arena = edit->scratch};
  for (size_t port = 0; port < op->output_count; port++) {
    const char *name = op->outputs[port];
    check_tensor_name(edit, name, except);
    bool is_new = false;
    oc_map_put(&own, name, strlen(name), &is_new);
    if (*name && !is_new)
      oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "two tensors are called '%s'", name);
  }
}

static const char *unused_name(const oc_edit *edit, const oc_op_type *type) {
  for (size_t number = node_count(edit);; number++) {
    const char *name = oc_format(edit->scratch, "%s_%zu", type->name, number);
    if (oc_find_edge(edit->program->main, name).node == OC_NONE)
      return oc_program_name(edit->parts, name, strlen(name));
  }
}

/* ---- Edges ---- */

/* A node's name stands for its first output. */
static oc_edge find_input(const oc_edit *edit, const oc_node *reader, const char *name) {
  if (!*name) return (oc_edge){OC_NONE, 0};
  oc_edge edge = oc_find_edge(edit->program->main, name);
  if (edge.port == OC_NONE) edge.port = 0;
  const oc_node *maker = edge.node == OC_NONE ? NULL : node_at(edit, edge.node);
  bool has_fixed_outputs = maker && (maker->output_names || !oc_is_op(maker));
  if (!maker || (has_fixed_outputs && edge.port >= maker->output_count))
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "node '%s': nothing makes its input '%s'",
            reader->name, name);
  return edge;
}

/* Gives the node its data inputs, and room for its control inputs. */
static void link_inputs(const oc_edit *edit, oc_node *node, const oc_new_node *given) {
  if (given->input_count > OC_MAX_OPERANDS || given->op.output_count > OC_MAX_OPERANDS)
    oc_fail(edit->scratch->guard, OPCOST_ERROR_LIMIT,
            "an op has at most %d inputs, and as many outputs", OC_MAX_OPERANDS);
  node->input_count = (uint32_t)given->input_count;
  node->edges = OC_NEW(&edit->program->arena, oc_edge, oc_edge_count(node));
  for (uint32_t i = 0; i < node->input_count; i++)
    node->edges[i] = find_input(edit, node, given->inputs[i]);
}

/* An edge of the graph, with the node or the model's output that it belongs to. */
typedef struct reader {
  oc_edge *edge;
  const char *name;
  bool names_port; /* its port counts within a named output, so only inference can tell which */
} reader;
typedef OC_LIST(reader) readers;

/* All that reads or waits for the node `maker`: the nodes from `first` on, and the outputs. */
static readers readers_of(const oc_edit *edit, uint32_t maker, uint32_t first) {
  oc_graph *graph = edit->program->main;
  readers found = {0};
  for (uint32_t i = first; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    for (uint32_t e = 0; e < oc_edge_count(node); e++) {
      if (node->edges[e].node != maker) continue;
      bool names_port = oc_port_name(node, e) != NULL;
      *OC_PUSH(edit->scratch, found) = (reader){&node->edges[e], node->name, names_port};
    }
  }
  for (size_t i = 0; i < graph->outputs.count; i++) {
    oc_terminal *output = &graph->outputs.items[i];
    if (output->edge.node != maker) continue;
    const char *name = output->name ? output->name : "an output";
    *OC_PUSH(edit->scratch, found) = (reader){&output->edge, name, output->port_name != NULL};
  }
  return found;
}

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
static void renumber(const oc_edit *edit, uint32_t first, int by) {
  oc_program *program = edit->program;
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

/* ---- Declared types ---- */

static oc_declared declared_at(const oc_edit *edit, oc_edge edge) {
  const oc_node *node = node_at(edit, edge.node);
  if (!node->declared || edge.port >= node->output_count) return (oc_declared){0};
  return node->declared[edge.port];
}

static bool same_declaration(oc_declared a, oc_declared b) {
  if (!a.tensor || !b.tensor) return false;
  if (a.tensor->dtype != b.tensor->dtype || a.tensor->rank != b.tensor->rank) return false;
  for (int i = 0; i < a.tensor->rank; i++) {
    const char *a_name = a.dim_names ? a.dim_names[i] : NULL;
    const char *b_name = b.dim_names ? b.dim_names[i] : NULL;
    if (a_name != b_name || a.tensor->dims[i] != b.tensor->dims[i]) return false;
  }
  return true;
}

/* What is declared of later tensors was written for `before`, and they now follow from `after`. */
static void note_new_type(const oc_edit *edit, const char *node, oc_declared before,
                          oc_declared after) {
  if (!before.tensor || same_declaration(before, after)) return;
  if (edit->program->typed)
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT,
            "node '%s': the file's types are final, and its readers take %s: use a rewrite", node,
            oc_tensor_to_text(before.tensor).text);
  edit->program->contradicted = true;
}

/* An output that declares no type keeps that of the tensor which it stands for. */
static void take_over_type(const oc_edit *edit, const char *node, oc_declared *own, oc_edge old) {
  oc_declared before = declared_at(edit, old);
  if (own->tensor)
    note_new_type(edit, node, before, *own);
  else
    *own = before;
}

/* ---- The edits ---- */

static const char *or_else(const char *text, const char *otherwise) {
  return text ? text : otherwise;
}

static oc_node start_node(const oc_edit *edit, const oc_new_node *given) {
  if (oc_attr_has_graph(given->attrs))
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "an edit cannot add a body");
  oc_node node = {.name = given->op.name,
                  .type = oc_build_type(edit->parts, &given->op),
                  .attrs = given->attrs,
                  .output_names = given->op.outputs,
                  .output_count = (uint16_t)given->op.output_count,
                  .edited = true};
  oc_mark_loop_node(&node);
  return node;
}

/* A copy of the types that the host gives, with room for all the node's outputs. */
static oc_declared *given_types(const oc_edit *edit, const oc_node *node, const oc_named_op *op) {
  oc_declared *declared = OC_NEW(&edit->parts->arena, oc_declared, node->output_count);
  for (size_t port = 0; port < op->output_count; port++) declared[port] = op->declared[port];
  return declared;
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

/* A host binds the model's inputs by name, so those stay as they are. */
static uint32_t find_node_to_take_out(const oc_edit *edit, const char *name) {
  uint32_t index = find_node(edit, name);
  bool is_input = node_at(edit, index)->role == OC_INPUT || node_at(edit, index)->role == OC_FEED;
  for (size_t i = 0; i < edit->program->feeds.count; i++)
    is_input |= edit->program->feeds.items[i].edge.node == index;
  for (size_t i = 0; i < edit->program->main->inputs.count; i++)
    is_input |= edit->program->main->inputs.items[i] == index;
  if (is_input)
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "'%s' is an input of the model", name);
  oc_for_graphs_of(node_at(edit, index), drop_body, edit->program);
  return index;
}

/* A replacement runs where and when the old node did. */
static void take_place_of(const oc_edit *edit, oc_node *node, const oc_node *old) {
  if (!*node->name) node->name = old->name;
  node->control_count = old->control_count;
  node->kept = old->kept;
  node->no_gradient = old->no_gradient;
  oc_node_extra extra = {.phase = oc_node_phase(old), .stream = oc_node_stream(old)};
  if (!oc_extra_is_blank(&extra))
    node->extra = oc_copy(&edit->parts->arena, &extra, 1, sizeof extra);
  if (node->output_count) return;
  node->output_names = old->output_names;
  node->output_count = old->output_count;
}

static void check_read_outputs(const oc_edit *edit, const oc_node *node, uint32_t index) {
  readers all = readers_of(edit, index, 0);
  for (size_t i = 0; i < all.count; i++) {
    uint32_t port = all.items[i].edge->port;
    if (port != OC_NONE && (port >= node->output_count || !*node->output_names[port]))
      oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT,
              "node '%s' needs an output %u, which '%s' reads", node->name, port,
              all.items[i].name);
  }
}

void oc_replace_node(const oc_edit *edit, const char *name, const oc_new_node *given) {
  uint32_t index = find_node_to_take_out(edit, name);
  const oc_node *old = node_at(edit, index);
  if (!oc_is_op(old))
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "'%s' is a weight, not an op", name);
  check_names(edit, &given->op, index);
  oc_node node = start_node(edit, given);
  take_place_of(edit, &node, old);
  node.scope = or_else(given->scope, old->scope);
  node.device = or_else(given->device, old->device);
  link_inputs(edit, &node, given);
  for (uint32_t i = 0; i < old->control_count; i++)
    node.edges[node.input_count + i] = old->edges[old->input_count + old->capture_count + i];
  if (given->op.output_count) check_read_outputs(edit, &node, index);

  oc_declared *declared = given_types(edit, &node, &given->op);
  for (uint32_t port = 0; port < node.output_count; port++)
    take_over_type(edit, node.name, &declared[port], (oc_edge){index, port});
  node.declared = declared;
  *node_at(edit, index) = node;
}

static void take_over_readers(const oc_edit *edit, uint32_t index) {
  const oc_node *node = node_at(edit, index);
  oc_edge taken = node->edges[0];
  readers later = readers_of(edit, taken.node, index + 1);
  for (size_t i = 0; i < later.count; i++) {
    const reader *it = &later.items[i];
    if (it->names_port) refuse_named_port(edit, it->name);
    if (it->edge->port == taken.port) *it->edge = (oc_edge){index, 0};
  }
}

static void insert_at(const oc_edit *edit, uint32_t index, const oc_node *node) {
  uint32_t last = oc_graph_add(edit->program, edit->program->main, node);
  memmove(node_at(edit, index + 1), node_at(edit, index), (last - index) * sizeof *node);
  *node_at(edit, index) = *node;
  renumber(edit, index, 1);
}

void oc_insert_node(const oc_edit *edit, const char *after, const oc_new_node *given) {
  uint32_t index = after ? find_node(edit, after) + 1 : node_count(edit);
  check_names(edit, &given->op, OC_NONE);
  oc_node node = start_node(edit, given);
  if (!*node.name) node.name = unused_name(edit, node.type);
  if (!node.output_count) {
    check_tensor_name(edit, node.name, OC_NONE);
    node.output_names =
        (const char **)oc_copy(&edit->parts->arena, (const void *)&node.name, 1, sizeof node.name);
    node.output_count = 1;
  }
  node.scope = or_else(given->scope, oc_scope_of_name(&edit->parts->pool, node.name));
  node.device = given->device;
  link_inputs(edit, &node, given);

  oc_declared *declared = given_types(edit, &node, &given->op);
  node.declared = declared;
  bool has_first_input = node.input_count && node.edges[0].node != OC_NONE;
  if (given->takes_over && (!has_first_input || !*node.output_names[0]))
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT,
            "node '%s' needs a first input and a first output to take over", node.name);
  if (given->takes_over) take_over_type(edit, node.name, declared, node.edges[0]);
  insert_at(edit, index, &node);
  if (given->takes_over) take_over_readers(edit, index);
}

/* What read an output of the node reads its input at the same position. What waited for it waits
 * for the node that makes its first input. */
static void bypass(const oc_edit *edit, const oc_node *node, const reader *it) {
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
    note_new_type(edit, node->name, declared_at(edit, *it->edge), declared_at(edit, input));
  *it->edge = input;
}

void oc_remove_node(const oc_edit *edit, const char *name) {
  uint32_t index = find_node_to_take_out(edit, name);
  readers all = readers_of(edit, index, 0);
  for (size_t i = 0; i < all.count; i++) bypass(edit, node_at(edit, index), &all.items[i]);
  size_t later = node_count(edit) - index - 1;
  memmove(node_at(edit, index), node_at(edit, index + 1), later * sizeof(oc_node));
  edit->program->main->nodes.count--;
  edit->program->node_count--;
  renumber(edit, index + 1, -1);
}

void oc_add_weight(const oc_edit *edit, const char *name, oc_declared declared) {
  check_tensor_name(edit, name, OC_NONE);
  oc_node node = {.name = name, .role = OC_WEIGHT, .output_count = 1, .edited = true};
  node.declared = oc_copy(&edit->parts->arena, &declared, 1, sizeof declared);
  oc_graph_add(edit->program, edit->program->main, &node);
}
