#include "graph/lookup.h"

#include <stdlib.h>
#include <string.h>

/* The length of the name before the colon of "name:1", or 0 if the text is not of that form. */
static size_t split_port(uint32_t *port, const char *text) {
  const char *colon = strrchr(text, ':');
  if (!colon || !colon[1]) return 0;
  char *end = NULL;
  unsigned long number = strtoul(colon + 1, &end, 10);
  if (*end || number >= OC_MAX_OPERANDS) return 0;
  *port = (uint32_t)number;
  return (size_t)(colon - text);
}

static uint32_t named_outputs(const oc_node *node) {
  return node->output_names ? node->output_count : 0;
}

oc_edge oc_find_edge(const oc_graph *graph, const char *name) {
  oc_edge found = {OC_NONE, OC_NONE};
  uint32_t port = 0;
  size_t stem = split_port(&port, name);
  for (uint32_t i = 0; *name && i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    for (uint32_t p = 0; p < named_outputs(node); p++)
      if (strcmp(node->output_names[p], name) == 0) return (oc_edge){i, p};
    bool is_stem = stem && strncmp(node->name, name, stem) == 0 && !node->name[stem];
    bool is_namesake = strcmp(node->name, name) == 0;
    if (is_namesake && !oc_is_op(node)) return (oc_edge){i, OC_NONE};
    if (is_namesake)
      found = (oc_edge){i, OC_NONE};
    else if (is_stem && found.node == OC_NONE)
      found = (oc_edge){i, port};
  }
  return found;
}

static oc_found_tensor find_here(const oc_graph *graph, const char *name) {
  oc_edge edge = oc_find_edge(graph, name);
  if (edge.node == OC_NONE) return (oc_found_tensor){0};
  if (edge.port == OC_NONE) edge.port = 0;
  return (oc_found_tensor){graph, edge};
}

/* What follows "FOLDER/" in the path, or NULL if the path starts otherwise. */
static const char *after_folder(const char *path, const char *folder) {
  size_t length = strlen(folder);
  if (strncmp(path, folder, length) != 0 || path[length] != '/') return NULL;
  return path + length + 1;
}

static oc_found_tensor find_by_path(const oc_graph *graph, const char *path, int depth);

/* Where a node has several graphs, the path goes on with the name of one. */
static oc_found_tensor find_in_body(const oc_graph *body, const char *path, int depth) {
  const char *rest = after_folder(path, body->name);
  oc_found_tensor found = {0};
  if (rest) found = find_by_path(body, rest, depth + 1);
  if (!found.graph) found = find_by_path(body, path, depth + 1);
  return found;
}

static oc_found_tensor find_in_attr(const oc_attr *attr, const char *path, int depth) {
  if (attr->kind == OC_ATTR_GRAPH) return find_in_body(attr->graph, path, depth);
  oc_found_tensor found = {0};
  for (size_t i = 0; attr->kind == OC_ATTR_LIST && i < attr->count && !found.graph; i++)
    found = find_in_attr(attr->items[i], path, depth);
  for (size_t i = 0; attr->kind == OC_ATTR_TABLE && i < attr->count && !found.graph; i++)
    found = find_in_attr(attr->fields[i].value, path, depth);
  return found;
}

static oc_found_tensor find_by_path(const oc_graph *graph, const char *path, int depth) {
  oc_found_tensor found = find_here(graph, path);
  if (depth == OC_MAX_GRAPH_DEPTH) return found;
  for (size_t i = 0; i < graph->nodes.count && !found.graph; i++) {
    const oc_node *node = &graph->nodes.items[i];
    const char *rest = after_folder(path, node->name);
    if (!rest) continue;
    if (oc_callee(node))
      found = find_in_body(oc_callee(node), rest, depth);
    else if (node->attrs)
      found = find_in_attr(node->attrs, rest, depth);
  }
  return found;
}

static oc_found_tensor find_without_path(const oc_program *program, const char *name) {
  oc_found_tensor only = {0};
  for (size_t i = 0; i < program->graphs.count; i++) {
    oc_found_tensor found = find_here(program->graphs.items[i], name);
    /* A body has an input for each tensor that it takes from the graph around it. */
    if (!found.graph || found.graph->nodes.items[found.edge.node].role == OC_INPUT) continue;
    if (only.graph)
      oc_fail(program->arena.guard, OPCOST_ERROR_ARGUMENT,
              "the graphs '%s' and '%s' each have a tensor '%s': put the path of its node in front",
              only.graph->name, found.graph->name, name);
    only = found;
  }
  return only;
}

oc_found_tensor oc_find_tensor(const oc_program *program, const char *name) {
  oc_found_tensor found = find_by_path(program->main, name, 0);
  return found.graph ? found : find_without_path(program, name);
}

/* TensorFlow's ":0" is optional. */
static bool same_tensor_name(const char *a, const char *b) {
  size_t common = 0;
  while (a[common] && a[common] == b[common]) common++;
  if (a[common] && b[common]) return false;
  const char *rest = a[common] ? a + common : b + common;
  return !*rest || strcmp(rest, ":0") == 0;
}

const oc_terminal *oc_find_terminal(const oc_terminal *terminals, size_t count, const char *name) {
  const oc_terminal *found = NULL;
  for (size_t i = 0; i < count; i++) {
    if (strcmp(terminals[i].name, name) == 0) return &terminals[i];
    if (!found && same_tensor_name(terminals[i].name, name)) found = &terminals[i];
  }
  return found;
}
