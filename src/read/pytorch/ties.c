#include "read/pytorch/ties.h"

#include <inttypes.h>
#include <string.h>

typedef struct search {
  oc_pt2_reader *reader;
  oc_node *nodes;
  size_t count;
  bool *is_read; /* by node */
} search;

static bool is_parameter(const oc_node *node) {
  return node->role == OC_WEIGHT && !node->is_buffer;
}

static bool is_read_parameter(const search *s, size_t index) {
  return is_parameter(&s->nodes[index]) && s->is_read[index];
}

static bool is_unread_parameter(const search *s, size_t index) {
  return is_parameter(&s->nodes[index]) && !s->is_read[index];
}

/* A second name becomes an input that nothing reads, so it is never counted. */
static void drop(oc_node *node) { node->role = OC_INPUT; }

static void mark_read(const search *s, oc_edge edge) {
  if (edge.node != OC_NONE) s->is_read[edge.node] = true;
}

static void find_read_nodes(const search *s, const oc_graph *graph) {
  for (size_t i = 0; i < graph->outputs.count; i++) mark_read(s, graph->outputs.items[i].edge);
  for (size_t i = 0; i < s->count; i++)
    for (uint32_t k = 0; k < s->nodes[i].input_count; k++) mark_read(s, s->nodes[i].edges[k]);
}

static bool has_unread_parameter(const search *s) {
  for (size_t i = 0; i < s->count; i++)
    if (is_unread_parameter(s, i)) return true;
  return false;
}

/* Lists the parameter under a key. Returns the one that was there first, or NULL. */
static const oc_node *claim(oc_map *owners, const char *key, const oc_node *parameter) {
  oc_entry *owner = oc_map_put(owners, key, strlen(key), NULL);
  if (owner->constant) return owner->constant;
  owner->constant = parameter;
  return NULL;
}

/* ---- By name: a strict export, the default up to torch 2.7, lists the same name twice ---- */

static void drop_by_name(const search *s) {
  oc_map owners = {.arena = s->reader->scratch};
  for (size_t i = 0; i < s->count; i++)
    if (is_read_parameter(s, i)) claim(&owners, s->nodes[i].name, &s->nodes[i]);
  for (size_t i = 0; i < s->count; i++)
    if (is_unread_parameter(s, i) && claim(&owners, s->nodes[i].name, &s->nodes[i]))
      drop(&s->nodes[i]);
}

/* ---- By the list of weights, which says where each is stored ---- */

/* By name: its storage and its offset there, as a text. */
static oc_map list_places(oc_arena *arena, const oc_json *weights) {
  oc_map places = {.arena = arena};
  const oc_json *config = oc_json_find(weights, "config", OC_JSON_OBJECT);
  for (uint32_t i = 0; config && i < config->count; i++) {
    const oc_json *weight = &config->items[i];
    const oc_json *path = oc_json_find(weight, "path_name", OC_JSON_STRING);
    const oc_json *meta = oc_json_find(weight, "tensor_meta", OC_JSON_OBJECT);
    const oc_json *offset = oc_json_find(meta, "storage_offset", OC_JSON_OBJECT);
    const oc_json *elements = oc_json_find(offset, "as_int", OC_JSON_INTEGER);
    if (!path) continue;
    oc_entry *place = oc_map_put(&places, weight->key, strlen(weight->key), NULL);
    place->constant =
        oc_format(arena, "%s %" PRId64, path->string, elements ? elements->integer : 0);
  }
  return places;
}

static const char *place_of(const oc_map *places, const oc_node *parameter) {
  const oc_entry *place = oc_map_find(places, parameter->name, strlen(parameter->name));
  return place ? place->constant : NULL;
}

/* False if the list cannot tell. Meta and fake weights of one dtype are all given one place. */
static bool drop_by_storage(const search *s, const oc_json *weights) {
  oc_map places = list_places(s->reader->scratch, weights);
  oc_map owners = {.arena = s->reader->scratch};
  for (size_t i = 0; i < s->count; i++) {
    const oc_node *node = &s->nodes[i];
    if (is_parameter(node) && !place_of(&places, node)) return false;
    if (is_read_parameter(s, i) && claim(&owners, place_of(&places, node), node)) return false;
  }
  for (size_t i = 0; i < s->count; i++) {
    oc_node *node = &s->nodes[i];
    if (!is_unread_parameter(s, i)) continue;
    const oc_node *owner = claim(&owners, place_of(&places, node), node);
    if (owner && owner->declared->tensor == node->declared->tensor) drop(node);
  }
  return true;
}

/* ---- By the graph alone. The name that is read is the last of a parameter's names. ---- */

/* The parameters of one dtype and shape that are read. */
typedef struct tensor_group {
  size_t count;
  const oc_node *last;
  const oc_node *last_table; /* the last that an embedding reads */
  oc_map other_readers;      /* the scopes that read one that is another module's */
} tensor_group;

static tensor_group *group_of(oc_map *all, const oc_node *parameter) {
  const void *key = parameter->declared->tensor;
  oc_entry *entry = oc_map_put(all, (const void *)&key, sizeof key, NULL);
  if (!entry->pointer) {
    tensor_group none = {.other_readers = {.arena = all->arena}};
    entry->pointer = oc_copy(all->arena, &none, 1, sizeof none);
  }
  return entry->pointer;
}

static void note_use(tensor_group *group, const oc_node *op, const oc_node *parameter) {
  if (op->scope && op->scope != parameter->scope)
    oc_map_put(&group->other_readers, op->scope, strlen(op->scope), NULL);
  bool is_later = !group->last_table || parameter > group->last_table;
  if (is_later && strcmp(op->type->name, "embedding") == 0) group->last_table = parameter;
}

static oc_map group_by_tensor(const search *s) {
  oc_map all = {.arena = s->reader->scratch};
  for (size_t i = 0; i < s->count; i++) {
    const oc_node *node = &s->nodes[i];
    if (is_read_parameter(s, i)) {
      tensor_group *group = group_of(&all, node);
      group->count++;
      group->last = node;
    }
    for (uint32_t k = 0; k < node->input_count; k++) {
      uint32_t source = node->edges[k].node;
      if (source == OC_NONE || !is_parameter(&s->nodes[source])) continue;
      note_use(group_of(&all, &s->nodes[source]), node, &s->nodes[source]);
    }
  }
  return all;
}

/* Its own module runs with another's parameter in its place, which leaves no doubt. */
static bool is_replaced(const tensor_group *group, const oc_node *parameter) {
  const char *scope = parameter->scope;
  return scope && oc_map_find(&group->other_readers, scope, strlen(scope));
}

static bool lies_within(const char *inner, const char *outer) {
  if (!inner || !outer) return false;
  const char *rest = oc_after_prefix(inner, outer);
  return rest && *rest == '.';
}

/* An embedding table under a second name, as T5's `shared` is. Or the only such parameter is that
 * of a module within its own, as with BERT's `predictions.bias` and `predictions.decoder.bias`. */
static bool is_likely_tied(const tensor_group *group, const oc_node *parameter) {
  if (group->last_table && group->last_table > parameter) return true;
  return group->count == 1 && lies_within(group->last->scope, parameter->scope);
}

static void note_doubt(const oc_pt2_reader *reader, const oc_node *first, size_t count) {
  oc_arena *arena = &reader->program->arena;
  const char *others = count > 1 ? oc_format(arena, " (with %zu more in doubt)", count - 1) : "";
  *OC_PUSH(arena, reader->trace->notes) = oc_format(
      arena,
      "No op reads the parameter %s, which counts as %s%s. An export with real weights, from "
      "torch 2.9 or later, shows which are tied.",
      first->name, is_parameter(first) ? "an unused one" : "a second name of a tied one", others);
}

static void drop_by_graph(const search *s) {
  oc_map all = group_by_tensor(s);
  const oc_node *first_in_doubt = NULL;
  size_t doubts = 0;
  for (size_t i = 0; i < s->count; i++) {
    oc_node *node = &s->nodes[i];
    if (!is_unread_parameter(s, i)) continue;
    const tensor_group *group = group_of(&all, node);
    if (!group->last) continue;
    if (is_replaced(group, node)) {
      drop(node);
    } else if (group->last > node) {
      if (is_likely_tied(group, node)) drop(node);
      if (doubts++ == 0) first_in_doubt = node;
    }
  }
  if (first_in_doubt) note_doubt(s->reader, first_in_doubt, doubts);
}

void oc_pt2_count_ties_once(oc_pt2_reader *reader, oc_pt2_archive *archive) {
  oc_graph *graph = reader->program->main;
  size_t count = graph->nodes.count;
  search s = {reader, graph->nodes.items, count, OC_NEW(reader->scratch, bool, count)};
  find_read_nodes(&s, graph);
  drop_by_name(&s);
  if (!has_unread_parameter(&s)) return;
  if (!drop_by_storage(&s, oc_pt2_weights_json(archive))) drop_by_graph(&s);
}
