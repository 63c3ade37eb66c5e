#include "read/mlir/results.h"

void oc_mlir_add_result(const oc_mlir *in, oc_graph *graph, oc_edge edge) {
  const oc_node *node = &graph->nodes.items[edge.node];
  oc_terminal result = {.name = node->name, .edge = edge};
  if (edge.port != OC_NONE) {
    if (node->output_names) result.name = node->output_names[edge.port];
    result.declared = node->declared[edge.port];
  }
  *OC_PUSH(&in->program->arena, graph->outputs) = result;
}

static bool takes_handle(const oc_graph *graph, const oc_node *node) {
  for (uint32_t i = 0; i < node->input_count; i++) {
    oc_edge edge = node->edges[i];
    oc_dtype dtype = graph->nodes.items[edge.node].declared[edge.port].tensor->dtype;
    if (dtype == OC_RESOURCE || dtype == OC_VARIANT) return true;
  }
  return false;
}

static bool has_body(const oc_node *node) {
  if (node->extra && node->extra->callee) return true;
  for (size_t i = 0; node->attrs && i < node->attrs->count; i++) {
    const oc_attr *attr = node->attrs->fields[i].value;
    if (attr->kind == OC_ATTR_LIST && attr->count) attr = attr->items[0];
    if (attr->kind == OC_ATTR_GRAPH) return true;
  }
  return false;
}

static bool may_have_effect(const oc_graph *graph, const oc_node *node) {
  if (node->output_count == 0 || oc_attr_find(node->attrs, "has_side_effect")) return true;
  return takes_handle(graph, node) || has_body(node);
}

/* From the last op to the first, so that an op that only dead ops read is seen as unread. */
void oc_mlir_keep_effects(const oc_mlir *in, oc_graph *graph, uint32_t terminator) {
  size_t count = graph->nodes.count;
  bool *needed = OC_NEW(in->scratch, bool, count);
  bool *kept = OC_NEW(in->scratch, bool, count);
  for (size_t i = 0; i < graph->outputs.count; i++)
    needed[graph->outputs.items[i].edge.node] = true;
  for (size_t i = count; i-- > 0;) {
    const oc_node *node = &graph->nodes.items[i];
    if (i == terminator || !oc_is_op(node)) continue;
    kept[i] = !needed[i] && may_have_effect(graph, node);
    if (!needed[i] && !kept[i]) continue;
    for (uint32_t j = 0; j < oc_edge_count(node); j++) needed[node->edges[j].node] = true;
  }
  for (uint32_t i = 0; i < count; i++)
    if (kept[i]) oc_mlir_add_result(in, graph, (oc_edge){i, OC_NONE});
}
