#include "graph/edit_checks.h"

#include <string.h>

#include "base/suggest.h"
#include "graph/lookup.h"

static void refuse_call_of_main(void *program, const oc_graph *graph) {
  const oc_program *it = program;
  if (graph == it->main)
    oc_fail(it->arena.guard, OPCOST_ERROR_ARGUMENT,
            "'%s' cannot be edited, since another function calls it", graph->name);
}

void oc_check_editable(const oc_program *program) {
  if (program->records)
    oc_fail(program->arena.guard, OPCOST_ERROR_ARGUMENT, "op records are no graph to edit");
  for (size_t g = 0; program->main->is_function && g < program->graphs.count; g++) {
    const oc_graph *graph = program->graphs.items[g];
    for (size_t i = 0; i < graph->nodes.count; i++)
      oc_for_graphs_of(&graph->nodes.items[i], refuse_call_of_main, (void *)program);
  }
}

/* ---- Names ---- */

static const oc_node *node_at(const oc_edit *edit, uint32_t index) {
  return &edit->program->main->nodes.items[index];
}

static uint32_t node_count(const oc_edit *edit) {
  return (uint32_t)edit->program->main->nodes.count;
}

/* OC_NONE if there is none. */
static uint32_t node_called(const oc_edit *edit, const char *name) {
  uint32_t found = OC_NONE;
  for (uint32_t i = 0; i < node_count(edit); i++) {
    const char *own = node_at(edit, i)->name;
    if (*own != *name || strcmp(own, name) != 0) continue;
    if (oc_is_op(node_at(edit, i))) return i;
    found = i;
  }
  return found;
}

uint32_t oc_find_node(const oc_edit *edit, const char *name) {
  uint32_t index = node_called(edit, name);
  if (index != OC_NONE) return index;
  oc_suggestion nearest = {.given = name};
  for (uint32_t i = 0; i < node_count(edit); i++) oc_suggest(&nearest, node_at(edit, i)->name);
  oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "the main graph has no node '%s'%s", name,
          oc_suggestion_text(&nearest));
}

uint32_t oc_find_node_to_take_out(const oc_edit *edit, const char *name) {
  uint32_t index = oc_find_node(edit, name);
  bool is_input = node_at(edit, index)->role == OC_INPUT || node_at(edit, index)->role == OC_FEED;
  for (size_t i = 0; i < edit->program->feeds.count; i++)
    is_input |= edit->program->feeds.items[i].edge.node == index;
  for (size_t i = 0; i < edit->program->main->inputs.count; i++)
    is_input |= edit->program->main->inputs.items[i] == index;
  if (is_input)
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "'%s' is an input of the model", name);
  return index;
}

static bool makes_tensor(const oc_node *node, const char *name) {
  if (!oc_is_op(node)) return strcmp(node->name, name) == 0;
  for (uint32_t port = 0; node->output_names && port < node->output_count; port++)
    if (strcmp(node->output_names[port], name) == 0) return true;
  return false;
}

void oc_check_tensor_name(const oc_edit *edit, const char *name, uint32_t replaced) {
  if (replaced != OC_NONE && makes_tensor(node_at(edit, replaced), name)) return;
  for (uint32_t i = 0; *name && i < node_count(edit); i++)
    if (makes_tensor(node_at(edit, i), name))
      oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "two tensors are called '%s'", name);
}

void oc_check_new_names(const oc_edit *edit, const oc_named_op *op, uint32_t replaced) {
  uint32_t namesake = *op->name ? node_called(edit, op->name) : OC_NONE;
  if (namesake != OC_NONE && namesake != replaced)
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "two nodes are called '%s'", op->name);
  oc_map own = {.arena = edit->scratch};
  for (size_t port = 0; port < op->output_count; port++) {
    const char *name = op->outputs[port];
    oc_check_tensor_name(edit, name, replaced);
    bool is_new = false;
    oc_map_put(&own, name, strlen(name), &is_new);
    if (*name && !is_new)
      oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "two tensors are called '%s'", name);
  }
}

oc_node oc_start_node(const oc_edit *edit, const oc_new_node *given) {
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

/* Whether that is the tensor's own name, which no other has. */
static bool is_called(const oc_edit *edit, oc_edge edge, const char *name) {
  if (edge.node == OC_NONE || !*name) return false;
  const oc_node *maker = node_at(edit, edge.node);
  if (!oc_is_op(maker)) return strcmp(maker->name, name) == 0;
  if (!maker->output_names || edge.port >= maker->output_count) return false;
  return strcmp(maker->output_names[edge.port], name) == 0;
}

void oc_link_inputs(const oc_edit *edit, oc_node *node, const oc_new_node *given,
                    const oc_node *old) {
  if (given->input_count > OC_MAX_OPERANDS || given->op.output_count > OC_MAX_OPERANDS)
    oc_fail(edit->scratch->guard, OPCOST_ERROR_LIMIT,
            "an op has at most %d inputs, and as many outputs", OC_MAX_OPERANDS);
  node->input_count = (uint32_t)given->input_count;
  node->edges = OC_NEW(&edit->parts->arena, oc_edge, oc_edge_count(node));
  for (uint32_t i = 0; i < node->input_count; i++) {
    const char *name = given->inputs[i];
    bool is_as_before = old && i < old->input_count && is_called(edit, old->edges[i], name);
    node->edges[i] = is_as_before ? old->edges[i] : find_input(edit, node, name);
  }
}

oc_reader_list oc_readers_of(const oc_edit *edit, uint32_t maker, uint32_t first) {
  oc_graph *graph = edit->program->main;
  oc_reader_list found = {0};
  for (uint32_t i = first; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    for (uint32_t e = 0; e < oc_edge_count(node); e++) {
      if (node->edges[e].node != maker) continue;
      bool names_port = oc_port_name(node, e) != NULL;
      *OC_PUSH(edit->scratch, found) = (oc_reader){&node->edges[e], node->name, names_port};
    }
  }
  for (size_t i = 0; i < graph->outputs.count; i++) {
    oc_terminal *output = &graph->outputs.items[i];
    if (output->edge.node != maker) continue;
    const char *name = output->name ? output->name : "an output";
    *OC_PUSH(edit->scratch, found) = (oc_reader){&output->edge, name, output->port_name != NULL};
  }
  return found;
}

/* ---- Declared types ---- */

oc_declared oc_declared_output(const oc_node *node, uint32_t port) {
  if (!node->declared || port >= node->output_count) return (oc_declared){0};
  return node->declared[port];
}

bool oc_same_declaration(oc_declared a, oc_declared b) {
  if (!a.tensor || !b.tensor) return false;
  if (a.tensor->dtype != b.tensor->dtype || a.tensor->rank != b.tensor->rank) return false;
  for (int i = 0; i < a.tensor->rank; i++) {
    const char *a_name = a.dim_names ? a.dim_names[i] : NULL;
    const char *b_name = b.dim_names ? b.dim_names[i] : NULL;
    if (a_name != b_name || a.tensor->dims[i] != b.tensor->dims[i]) return false;
  }
  return true;
}

oc_declared *oc_given_types(const oc_edit *edit, const oc_node *node, const oc_named_op *op) {
  oc_declared *declared = OC_NEW(&edit->parts->arena, oc_declared, node->output_count);
  for (size_t port = 0; port < op->output_count; port++) declared[port] = op->declared[port];
  return declared;
}

bool oc_contradicts(const oc_edit *edit, const char *node, oc_declared before, oc_declared after) {
  if (!before.tensor || oc_same_declaration(before, after)) return false;
  if (edit->program->typed)
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT,
            "node '%s': the file's types are final, and its readers take %s: use a rewrite", node,
            oc_tensor_to_text(before.tensor).text);
  return true;
}

bool oc_take_over_type(const oc_edit *edit, const char *node, oc_declared *own,
                       oc_declared before) {
  if (own->tensor) return oc_contradicts(edit, node, before, *own);
  *own = before;
  return false;
}
