#include "graph/replacement.h"

#include <string.h>

static const oc_node *current_node(const oc_edit *edit, const oc_replacement *latest,
                                   uint32_t index) {
  for (const oc_replacement *it = latest; it; it = it->earlier)
    if (it->index == index) return &it->node;
  return &edit->program->main->nodes.items[index];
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

static bool same_outputs(const oc_node *a, const oc_node *b) {
  if (a->output_count != b->output_count) return false;
  if (!a->output_names || !b->output_names) return a->output_names == b->output_names;
  for (uint32_t port = 0; port < a->output_count; port++)
    if (strcmp(a->output_names[port], b->output_names[port]) != 0) return false;
  return true;
}

static void check_read_outputs(const oc_edit *edit, const oc_node *node, uint32_t index) {
  oc_reader_list all = oc_readers_of(edit, index, 0);
  for (size_t i = 0; i < all.count; i++) {
    uint32_t port = all.items[i].edge->port;
    if (port != OC_NONE && (port >= node->output_count || !*node->output_names[port]))
      oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT,
              "node '%s' needs an output %u, which '%s' reads", node->name, port,
              all.items[i].name);
  }
}

const oc_replacement *oc_replace_node(const oc_edit *edit, const oc_replacement *earlier,
                                      const char *name, const oc_new_node *given) {
  uint32_t index = oc_find_node_to_take_out(edit, name);
  const oc_node *old = current_node(edit, earlier, index);
  if (!oc_is_op(old))
    oc_fail(edit->scratch->guard, OPCOST_ERROR_ARGUMENT, "'%s' is a weight, not an op", name);
  oc_check_new_names(edit, &given->op, index);
  oc_node node = oc_start_node(edit, given);
  take_place_of(edit, &node, old);
  node.scope = given->scope ? given->scope : old->scope;
  node.device = given->device ? given->device : old->device;
  oc_link_inputs(edit, &node, given, old);
  for (uint32_t i = 0; i < old->control_count; i++)
    node.edges[node.input_count + i] = old->edges[oc_use_count(old) + i];
  if (given->op.output_count && !same_outputs(&node, old)) check_read_outputs(edit, &node, index);

  bool contradicts = false;
  oc_declared *declared = oc_given_types(edit, &node, &given->op);
  for (uint32_t port = 0; port < node.output_count; port++)
    contradicts |=
        oc_take_over_type(edit, node.name, &declared[port], oc_declared_output(old, port));
  node.declared = declared;
  oc_replacement replacement = {node,        index,   old,
                                contradicts, earlier, oc_replacement_count(earlier) + 1};
  return oc_copy(&edit->parts->arena, &replacement, 1, sizeof replacement);
}

static bool same_edges(const oc_node *a, const oc_node *b) {
  if (a->input_count != b->input_count || oc_edge_count(a) != oc_edge_count(b)) return false;
  for (uint32_t i = 0; i < oc_edge_count(a); i++)
    if (a->edges[i].node != b->edges[i].node || a->edges[i].port != b->edges[i].port) return false;
  return true;
}

static bool same_declared_types(const oc_node *a, const oc_node *b) {
  for (uint32_t port = 0; port < a->output_count; port++) {
    oc_declared first = oc_declared_output(a, port);
    oc_declared second = oc_declared_output(b, port);
    bool both_lack_one = !first.tensor && !second.tensor;
    if (!both_lack_one && !oc_same_declaration(first, second)) return false;
  }
  return true;
}

/* Its type decides whether such an op counts as a weight. */
static bool may_be_stored(const oc_node *node) {
  const char *constant_op = oc_dialect_about(node->type->dialect)->constant_op;
  return !node->input_count || (constant_op && strcmp(node->type->name, constant_op) == 0);
}

static bool is_ordinary(const oc_node *node) {
  if (may_be_stored(node) || node->joins || node->closes_loop) return false;
  const oc_node_extra *extra = node->extra;
  if (extra && (extra->port_names || extra->group)) return false;
  return !oc_has_body(node);
}

bool oc_can_wait(const oc_replacement *replacement) {
  const oc_node *node = &replacement->node;
  const oc_node *old = replacement->old;
  if (!is_ordinary(node) || !is_ordinary(old)) return false;
  if (node->type->dialect != old->type->dialect || strcmp(node->name, old->name) != 0) return false;
  return same_edges(node, old) && same_outputs(node, old) && same_declared_types(node, old);
}
