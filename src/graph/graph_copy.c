#include "graph/graph_copy.h"

typedef struct adoption {
  oc_copier *copier;
  const oc_substitute *substitutes;
  size_t count;
} adoption;

oc_copier oc_copier_new(oc_program *into, oc_arena *scratch) {
  return (oc_copier){.into = into, .scratch = scratch, .copies = {.arena = scratch}};
}

const oc_op_type *oc_adopt_type(oc_program *program, const oc_op_type *type) {
  if (!type) return NULL;
  return oc_op_type_intern(program, type->dialect, type->domain, type->name, type->opset);
}

static const oc_graph *copy_graph(oc_copier *copier, const oc_graph *original) {
  oc_entry *entry = oc_map_put_address(&copier->copies, original, NULL);
  if (entry->constant) return entry->constant;
  oc_graph *copy = oc_graph_new(copier->into, original->name);
  entry->constant = copy;
  copy->is_function = original->is_function;
  copy->inputs = original->inputs;
  copy->captures = original->captures;
  copy->outputs = original->outputs;
  for (size_t i = 0; i < original->nodes.count; i++) {
    oc_node node = original->nodes.items[i];
    node.type = oc_adopt_type(copier->into, node.type);
    oc_adopt_graphs(copier, &node, NULL, 0);
    oc_graph_add(copier->into, copy, &node);
  }
  return copy;
}

static const oc_graph *adopt_graph(const adoption *a, const oc_graph *graph) {
  const oc_program *into = a->copier->into;
  for (size_t i = 0; i < a->count; i++)
    if (a->substitutes[i].original == graph) return a->substitutes[i].replacement;
  bool is_there = graph->id < into->graphs.count && into->graphs.items[graph->id] == graph;
  return is_there ? graph : copy_graph(a->copier, graph);
}

static const oc_attr *adopt_attr(const adoption *a, const oc_attr *attr) {
  if (!oc_attr_has_graph(attr)) return attr;
  oc_attr copy = *attr;
  if (attr->kind == OC_ATTR_GRAPH) {
    copy.graph = adopt_graph(a, attr->graph);
  } else if (attr->kind == OC_ATTR_LIST) {
    const oc_attr **items = OC_NEW(a->copier->scratch, const oc_attr *, attr->count);
    for (size_t i = 0; i < attr->count; i++) items[i] = adopt_attr(a, attr->items[i]);
    copy.items = items;
  } else {
    oc_field *fields = oc_copy(a->copier->scratch, attr->fields, attr->count, sizeof *fields);
    for (size_t i = 0; i < attr->count; i++) fields[i].value = adopt_attr(a, fields[i].value);
    copy.fields = fields;
  }
  return oc_attr_intern(&a->copier->into->pool, &copy);
}

void oc_adopt_graphs(oc_copier *copier, oc_node *node, const oc_substitute *substitutes,
                     size_t count) {
  adoption a = {copier, substitutes, count};
  node->attrs = adopt_attr(&a, node->attrs);
  if (!oc_callee(node)) return;
  oc_node_extra *extra = oc_copy(&copier->into->arena, node->extra, 1, sizeof *extra);
  extra->callee = adopt_graph(&a, extra->callee);
  node->extra = extra;
}
