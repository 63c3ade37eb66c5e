#include "api/export/names.h"

#include <string.h>

static const char *take_name(oc_graph_names *names, const char *wanted) {
  const char *name = wanted;
  bool is_free = false;
  oc_entry *first = oc_map_put(&names->tensors, name, strlen(name), &is_free);
  while (!is_free || !*name) {
    name = oc_format(names->arena, "%s#%lld", wanted, (long long)++first->number);
    oc_map_put(&names->tensors, name, strlen(name), &is_free);
  }
  return name;
}

static const char **name_outputs(oc_graph_names *names, const oc_node *node) {
  if (oc_is_op(node) && !node->output_names) return NULL;
  const char **outputs = OC_NEW(names->arena, const char *, node->output_count);
  if (!oc_is_op(node)) {
    outputs[0] = take_name(names, node->name);
    return outputs;
  }
  for (uint32_t i = 0; i < node->output_count; i++) {
    bool absent = !*node->output_names[i];
    outputs[i] = absent ? "" : take_name(names, node->output_names[i]);
  }
  return outputs;
}

oc_graph_names oc_name_graph(oc_arena *arena, const oc_graph *graph) {
  oc_graph_names names = {.graph = graph,
                          .arena = arena,
                          .tensors = {.arena = arena},
                          .node_counts = {.arena = arena},
                          .outputs = OC_NEW(arena, const char **, graph->nodes.count),
                          .positions = OC_NEW(arena, uint32_t, graph->nodes.count)};
  uint32_t ops = 0;
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    names.outputs[i] = name_outputs(&names, node);
    if (!oc_is_op(node)) continue;
    names.positions[i] = ++ops;
    oc_map_put(&names.node_counts, node->name, strlen(node->name), NULL)->number++;
  }
  return names;
}

static bool has_own_name(const oc_graph_names *names, const oc_node *node) {
  return *node->name &&
         oc_map_find(&names->node_counts, node->name, strlen(node->name))->number == 1;
}

static bool is_named_output(const oc_graph_names *names, oc_edge edge) {
  const oc_node *node = &names->graph->nodes.items[edge.node];
  return names->outputs[edge.node] && edge.port < node->output_count;
}

const char *oc_edge_name(const oc_graph_names *names, oc_edge edge) {
  if (edge.node == OC_NONE) return "";
  if (is_named_output(names, edge)) return names->outputs[edge.node][edge.port];
  const char *node = names->graph->nodes.items[edge.node].name;
  return edge.port == OC_NONE ? node : oc_format(names->arena, "%s:%u", node, edge.port);
}

bool oc_has_plain_reference(const oc_graph_names *names, oc_edge edge, const char *port_name) {
  if (edge.node == OC_NONE) return true;
  if (edge.port == OC_NONE) return false;
  const oc_node *node = &names->graph->nodes.items[edge.node];
  if (!oc_is_op(node)) return true;
  if (port_name) return false;
  if (names->outputs[edge.node]) return is_named_output(names, edge);
  const char *name = oc_edge_name(names, edge);
  return has_own_name(names, node) && !oc_map_find(&names->tensors, name, strlen(name));
}

void oc_put_reference(oc_document *document, const char *key, const oc_graph_names *names,
                      oc_edge edge, const char *port_name) {
  if (oc_has_plain_reference(names, edge, port_name)) {
    oc_put_text(document, key, oc_edge_name(names, edge));
    return;
  }
  const oc_node *node = &names->graph->nodes.items[edge.node];
  oc_open_object(document, key);
  if (!oc_is_op(node)) {
    oc_put_text(document, "name", names->outputs[edge.node][0]);
    oc_put_flag(document, "control", true);
  } else if (has_own_name(names, node)) {
    oc_put_text(document, "node", node->name);
  } else {
    oc_put_integer(document, "node", names->positions[edge.node]);
  }
  oc_put_text(document, "output", port_name);
  if (edge.port != OC_NONE) oc_put_integer(document, "port", edge.port);
  oc_close_object(document);
}
