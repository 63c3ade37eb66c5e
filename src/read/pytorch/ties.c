#include "read/pytorch/ties.h"

#include <string.h>

typedef struct search {
  oc_pt2_reader *reader;
  oc_graph *graph;
  bool *is_read; /* by node */
} search;

static bool is_parameter(const oc_node *node) {
  return node->role == OC_WEIGHT && !node->is_buffer;
}

static bool is_unread_parameter(const search *s, size_t index) {
  return is_parameter(&s->graph->nodes.items[index]) && !s->is_read[index];
}

/* A second name becomes an input that nothing reads, so it is never counted. */
static void drop(oc_node *node) { node->role = OC_INPUT; }

static void mark_read(const search *s, oc_edge edge) {
  if (edge.node != OC_NONE) s->is_read[edge.node] = true;
}

/* Returns whether any parameter is unread. */
static bool find_read_nodes(const search *s) {
  const oc_graph *graph = s->graph;
  for (size_t i = 0; i < graph->outputs.count; i++) mark_read(s, graph->outputs.items[i].edge);
  for (size_t i = 0; i < graph->nodes.count; i++)
    for (uint32_t k = 0; k < graph->nodes.items[i].input_count; k++)
      mark_read(s, graph->nodes.items[i].edges[k]);
  for (size_t i = 0; i < graph->nodes.count; i++)
    if (is_unread_parameter(s, i)) return true;
  return false;
}

/* ---- By the list of weights, which says where each is stored ---- */

/* By name: its storage, offset and sizes, as a text. */
static oc_map list_places(oc_arena *arena, const oc_json *weights) {
  oc_map places = {.arena = arena};
  const oc_json *config = oc_json_find(weights, "config", OC_JSON_OBJECT);
  for (uint32_t i = 0; config && i < config->count; i++) {
    const oc_json *weight = &config->items[i];
    const oc_json *path = oc_json_find(weight, "path_name", OC_JSON_STRING);
    const oc_json *meta = oc_json_find(weight, "tensor_meta", OC_JSON_OBJECT);
    const oc_json *offset = oc_json_find(meta, "storage_offset", OC_JSON_OBJECT);
    offset = oc_json_find(offset, "as_int", OC_JSON_INTEGER);
    if (!path) continue;
    oc_entry *place = oc_map_put(&places, weight->key, strlen(weight->key), NULL);
    place->constant = oc_format(arena, "%s %lld", path->string, offset ? offset->integer : 0LL);
  }
  return places;
}

/* Lists the parameter under its place. Returns the one that was there first, or NULL. */
static const oc_node *claim_place(oc_map *owners, const oc_map *places, const oc_node *node) {
  const char *place = oc_map_find(places, node->name, strlen(node->name))->constant;
  oc_entry *owner = oc_map_put(owners, place, strlen(place), NULL);
  if (owner->constant) return owner->constant;
  owner->constant = node;
  return NULL;
}

/* False if the list cannot tell. Weights on the meta device, and fake ones, all have one place. */
static bool drop_by_storage(const search *s, const oc_json *weights) {
  oc_arena *scratch = s->reader->scratch;
  oc_map places = list_places(scratch, weights);
  oc_map owners = {.arena = scratch};
  oc_node *nodes = s->graph->nodes.items;
  for (size_t i = 0; i < s->graph->nodes.count; i++) {
    if (!is_parameter(&nodes[i])) continue;
    if (!oc_map_find(&places, nodes[i].name, strlen(nodes[i].name))) return false;
    if (s->is_read[i] && claim_place(&owners, &places, &nodes[i])) return false;
  }
  for (size_t i = 0; i < s->graph->nodes.count; i++) {
    if (!is_unread_parameter(s, i)) continue;
    const oc_node *owner = claim_place(&owners, &places, &nodes[i]);
    if (owner && owner->declared->tensor == nodes[i].declared->tensor) drop(&nodes[i]);
  }
  return true;
}

/* ---- By the graph alone ---- */

/* A module, or NULL, with the dtype and shape of a parameter. */
typedef struct use {
  const char *scope;
  const oc_tensor *tensor;
} use;

typedef struct evidence {
  oc_map borrowed;   /* by use: a module reads such a parameter that is another module's */
  oc_map tables;     /* by use, with no scope: an embedding reads such a parameter */
  oc_map read_alike; /* by use, with no scope: the number of such parameters that are read */
} evidence;

static int64_t *count_of(oc_map *uses, const char *scope, const oc_node *parameter) {
  use key = {scope, parameter->declared->tensor};
  return &oc_map_put(uses, &key, sizeof key, NULL)->number;
}

static void gather_evidence(evidence *out, const search *s) {
  const oc_node *nodes = s->graph->nodes.items;
  for (size_t i = 0; i < s->graph->nodes.count; i++) {
    const oc_node *node = &nodes[i];
    if (is_parameter(node) && s->is_read[i]) ++*count_of(&out->read_alike, NULL, node);
    for (uint32_t k = 0; k < node->input_count; k++) {
      if (node->edges[k].node == OC_NONE || !is_parameter(&nodes[node->edges[k].node])) continue;
      const oc_node *parameter = &nodes[node->edges[k].node];
      if (parameter->scope != node->scope) ++*count_of(&out->borrowed, node->scope, parameter);
      if (strcmp(node->type->name, "embedding") == 0) ++*count_of(&out->tables, NULL, parameter);
    }
  }
}

static bool looks_tied(evidence *seen, const oc_node *parameter) {
  /* Its own module runs with another's parameter in its place. */
  if (parameter->scope && *count_of(&seen->borrowed, parameter->scope, parameter)) return true;
  /* An embedding table under a second name, such as `shared`. */
  return *count_of(&seen->tables, NULL, parameter) > 0;
}

static void drop_by_likeness(const search *s) {
  oc_map empty = {.arena = s->reader->scratch};
  evidence seen = {empty, empty, empty};
  gather_evidence(&seen, s);
  for (size_t i = 0; i < s->graph->nodes.count; i++) {
    oc_node *node = &s->graph->nodes.items[i];
    if (is_unread_parameter(s, i) && looks_tied(&seen, node)) drop(node);
  }
}

void oc_pt2_count_ties_once(oc_pt2_reader *reader, oc_pt2_archive *archive) {
  oc_graph *graph = reader->program->main;
  search s = {reader, graph, OC_NEW(reader->scratch, bool, graph->nodes.count)};
  if (!find_read_nodes(&s)) return;
  if (!drop_by_storage(&s, oc_pt2_weights_json(archive))) drop_by_likeness(&s);
}
