#include "passes/infer/unknowns.h"

typedef struct search {
  oc_unknown_sizes *found;
  oc_arena *arena, *scratch;
  oc_map seen; /* instances and nodes, by address */
} search;

/* An instance, and the path of its nodes' names. */
typedef struct place {
  const oc_instance *instance;
  const char *path;
} place;

static bool is_new(search *s, const void *address) {
  bool added = false;
  oc_map_put_address(&s->seen, address, &added);
  return added;
}

/* As oc_find_tensor() takes it. */
static const char *tensor_name(const search *s, place at, oc_edge edge) {
  const oc_node *node = &at.instance->graph->nodes.items[edge.node];
  if (node->output_names)
    return oc_format(s->arena, "%s%s", at.path, node->output_names[edge.port]);
  if (!oc_is_op(node)) return oc_format(s->arena, "%s%s", at.path, node->name);
  return oc_format(s->arena, "%s%s:%u", at.path, node->name, edge.port);
}

static opcost_unknown_size *add(const search *s, place at, const oc_node *node) {
  opcost_unknown_size *size = OC_PUSH(s->arena, *s->found);
  *size = (opcost_unknown_size){.node = oc_format(s->arena, "%s%s", at.path, node->name),
                                .op = node->type->name,
                                .rank = OC_UNKNOWN_RANK};
  return size;
}

static oc_edge input_edge(const oc_instance *instance, const oc_node *node, uint32_t input) {
  oc_edge edge = node->edges[input];
  if (edge.node != OC_NONE) edge.port = oc_port(instance, edge, oc_port_name(node, input));
  return edge;
}

static void add_loop(const search *s, place at, uint32_t index) {
  const oc_node *node = &at.instance->graph->nodes.items[index];
  const oc_body *body = oc_open_loop(at.instance->nodes[index].shaping);
  opcost_unknown_size *size = add(s, at, node);
  size->trips = true;
  if (!body || body->limit == OC_NONE) return;
  oc_edge limit = input_edge(at.instance, node, body->limit);
  if (limit.node != OC_NONE) size->tensor = tensor_name(s, at, limit);
}

static void note_read(oc_map *read, oc_edge edge) { oc_map_put(read, &edge, sizeof edge, NULL); }

/* The outputs that something reads. An op may have others, whose sizes matter little. */
static oc_map read_edges(const search *s, const oc_instance *instance) {
  oc_map read = {.arena = s->scratch};
  for (size_t i = 0; i < instance->graph->nodes.count; i++) {
    const oc_node *node = &instance->graph->nodes.items[i];
    if (!instance->nodes[i].outputs) continue;
    for (uint32_t input = 0; input < oc_use_count(node); input++)
      note_read(&read, input_edge(instance, node, input));
  }
  for (size_t i = 0; i < instance->wanted_count; i++) {
    oc_edge edge = instance->wanted[i].edge;
    if (edge.node == OC_NONE || edge.port == OC_NONE) continue;
    note_read(&read, (oc_edge){edge.node, oc_port(instance, edge, instance->wanted[i].port_name)});
  }
  return read;
}

static void add_outputs(const search *s, place at, uint32_t index, const oc_map *read) {
  const oc_inferred *inferred = &at.instance->nodes[index];
  for (uint32_t port = 0; port < inferred->count; port++) {
    oc_edge edge = {index, port};
    const oc_tensor *tensor = inferred->outputs[port];
    bool matters = inferred->count == 1 || oc_map_find(read, &edge, sizeof edge);
    if (tensor->known || !matters) continue;
    opcost_unknown_size *size = add(s, at, &at.instance->graph->nodes.items[index]);
    size->tensor = tensor_name(s, at, edge);
    size->rank = tensor->rank;
    size->dims = tensor->dims;
    const oc_tensor *assumed = oc_tensor_assumed(tensor);
    bool is_assumed = !inferred->counts_as_one && assumed->rank == tensor->rank;
    if (is_assumed) size->assumed_dims = assumed->dims;
  }
}

static void visit(search *s, place at);

static bool enters_several_graphs(const oc_shaping *shaping) {
  for (size_t i = 1; i < shaping->bodies.count; i++)
    if (shaping->bodies.items[i].graph != shaping->bodies.items[0].graph) return true;
  return false;
}

static void visit_bodies(search *s, place at, uint32_t index) {
  const oc_shaping *shaping = at.instance->nodes[index].shaping;
  if (!shaping || !shaping->bodies.count) return;
  const char *owner = at.instance->graph->nodes.items[index].name;
  bool names_graphs = enters_several_graphs(shaping);
  for (size_t i = 0; i < shaping->bodies.count; i++) {
    const oc_body *body = &shaping->bodies.items[i];
    if (!is_new(s, body->instance)) continue;
    const char *path = oc_format(s->scratch, "%s%s/", at.path, owner);
    if (names_graphs) path = oc_format(s->scratch, "%s%s/", path, body->graph->name);
    visit(s, (place){body->instance, path});
  }
}

static void visit(search *s, place at) {
  const oc_graph *graph = at.instance->graph;
  oc_map read = {0};
  for (size_t i = 0; i < graph->nodes.count; i++) {
    uint32_t index = graph->order[i];
    const oc_inferred *inferred = &at.instance->nodes[index];
    visit_bodies(s, at, index);
    if (!inferred->starts_unknown && !inferred->open_trips) continue;
    if (!is_new(s, &graph->nodes.items[index])) continue;
    if (inferred->open_trips) {
      add_loop(s, at, index);
      continue;
    }
    if (!read.arena) read = read_edges(s, at.instance);
    add_outputs(s, at, index, &read);
  }
}

void oc_list_unknown_sizes(oc_unknown_sizes *out, oc_arena *arena, const oc_instance *main) {
  oc_arena *scratch = oc_arena_child(arena);
  search s = {out, arena, scratch, {.arena = scratch}};
  visit(&s, (place){main, ""});
  oc_arena_free(scratch);
}
