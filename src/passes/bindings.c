#include "passes/bindings.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"

static const oc_declared *declared_feed(const oc_program *program, const oc_terminal *feed) {
  const oc_node *node = &program->main->nodes.items[feed->edge.node];
  return node->declared && node->declared->tensor ? node->declared : NULL;
}

static void list_symbols(oc_bindings *bindings, const oc_map *symbols) {
  for (size_t i = 0; i < symbols->entries.count; i++) {
    const oc_entry *symbol = symbols->entries.items[i];
    oc_map_put(&bindings->dims, symbol->key, symbol->size, NULL)->number = OC_UNKNOWN_DIM;
  }
}

void oc_bindings_init(oc_bindings *bindings, oc_program *program) {
  oc_map empty = {.arena = &program->arena};
  *bindings = (oc_bindings){.program = program, .dims = empty, .formulas = empty, .inputs = empty};
  if (program->trace) {
    list_symbols(bindings, &program->trace->symbols);
    return;
  }
  for (size_t i = 0; i < program->feeds.count; i++) {
    const oc_declared *declared = declared_feed(program, &program->feeds.items[i]);
    if (!declared || !declared->dim_names) continue;
    for (int d = 0; d < declared->tensor->rank; d++) {
      const char *name = declared->dim_names[d];
      if (name) oc_map_put(&bindings->dims, name, strlen(name), NULL)->number = OC_UNKNOWN_DIM;
    }
  }
}

static oc_guard *guard_of(const oc_bindings *bindings) { return bindings->program->arena.guard; }

typedef const char *name_getter(const oc_bindings *bindings, size_t index);

/* "; it has a, b, c" */
static const char *first_names(const oc_bindings *bindings, name_getter *name_at, size_t count) {
  enum { LISTED = 8 };
  oc_arena *arena = &bindings->program->arena;
  if (count == 0) return "; it has none";
  const char *list = oc_format(arena, "; it has %.100s", name_at(bindings, 0));
  for (size_t i = 1; i < count && i < LISTED; i++)
    list = oc_format(arena, "%s, %.100s", list, name_at(bindings, i));
  return count > LISTED ? oc_format(arena, "%s, ...", list) : list;
}

/* Fails with the nearest name, or else with the first few that there are. */
static _Noreturn void unknown(const oc_bindings *bindings, const char *what, const char *name,
                              name_getter *name_at, size_t count) {
  oc_suggestion nearest = {.given = name};
  for (size_t i = 0; i < count; i++) oc_suggest(&nearest, name_at(bindings, i));
  const char *hint = oc_suggestion_text(&nearest);
  if (!nearest.best) hint = first_names(bindings, name_at, count);
  oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "the model has no %s '%s'%s", what, name,
          hint);
}

static const char *dim_name(const oc_bindings *bindings, size_t i) {
  return bindings->dims.entries.items[i]->key;
}

static const char *feed_name(const oc_bindings *bindings, size_t i) {
  return bindings->program->feeds.items[i].name;
}

oc_entry *oc_dim_entry(oc_bindings *bindings, const char *name) {
  oc_entry *entry = oc_map_find(&bindings->dims, name, strlen(name));
  if (!entry) unknown(bindings, "symbolic dim", name, dim_name, bindings->dims.entries.count);
  return entry;
}

void oc_bind_dim(oc_bindings *bindings, const char *name, int64_t size) {
  oc_entry *entry = oc_dim_entry(bindings, name);
  if (size < OC_UNKNOWN_DIM)
    oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "dim '%s' cannot be %" PRId64, name, size);
  entry->number = size;
  oc_entry *formula = oc_map_find(&bindings->formulas, name, strlen(name));
  if (formula) formula->constant = NULL;
}

/* TensorFlow's ":0" is optional. */
static bool same_tensor_name(const char *a, const char *b) {
  size_t common = 0;
  while (a[common] && a[common] == b[common]) common++;
  if (a[common] && b[common]) return false;
  const char *rest = a[common] ? a + common : b + common;
  return !*rest || strcmp(rest, ":0") == 0;
}

static const oc_terminal *find_terminal(const oc_terminal *terminals, size_t count,
                                        const char *name) {
  const oc_terminal *found = NULL;
  for (size_t i = 0; i < count; i++) {
    if (strcmp(terminals[i].name, name) == 0) return &terminals[i];
    if (!found && same_tensor_name(terminals[i].name, name)) found = &terminals[i];
  }
  return found;
}

static const oc_terminal *find_feed(const oc_bindings *bindings, const char *name) {
  const oc_program *program = bindings->program;
  const oc_terminal *feed = find_terminal(program->feeds.items, program->feeds.count, name);
  if (!feed) unknown(bindings, "input", name, feed_name, program->feeds.count);
  return feed;
}

static oc_input_binding *binding_for(oc_bindings *bindings, uint32_t node) {
  oc_entry *entry = oc_map_put(&bindings->inputs, &node, sizeof node, NULL);
  if (!entry->pointer) {
    oc_input_binding blank = {.node = node, .rank = OC_UNKNOWN_RANK};
    entry->pointer = oc_copy(&bindings->program->arena, &blank, 1, sizeof blank);
  }
  return entry->pointer;
}

const oc_input_binding *oc_binding_of(const oc_bindings *bindings, uint32_t node) {
  const oc_entry *entry = oc_map_find(&bindings->inputs, &node, sizeof node);
  return entry ? entry->pointer : NULL;
}

void oc_bind_input(oc_bindings *bindings, const opcost_tensor *input) {
  const oc_terminal *feed = find_feed(bindings, input->name);
  const oc_declared *declared = declared_feed(bindings->program, feed);
  if (input->rank > OC_MAX_RANK || input->rank < OC_UNKNOWN_RANK)
    oc_fail(guard_of(bindings), OPCOST_ERROR_LIMIT, "input '%s': rank %d is past the limit of %d",
            input->name, input->rank, OC_MAX_RANK);
  if (input->rank > 0 && !input->dims)
    oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "input '%s': its dims are missing",
            input->name);
  bool both_ranked = declared && declared->tensor->rank >= 0 && input->rank >= 0;
  if (both_ranked && declared->tensor->rank != input->rank)
    oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT,
            "input '%s' is %s, so it takes %d dims, not %d", input->name,
            oc_tensor_to_text(declared->tensor).text, declared->tensor->rank, input->rank);
  oc_input_binding *binding = binding_for(bindings, feed->edge.node);
  binding->rank = input->rank;
  for (int i = 0; i < input->rank; i++)
    binding->dims[i] = input->dims[i] < 0 ? OC_UNKNOWN_DIM : input->dims[i];
}

void oc_bind_value(oc_bindings *bindings, const opcost_tensor *input) {
  const oc_terminal *feed = find_feed(bindings, input->name);
  const oc_declared *declared = declared_feed(bindings->program, feed);
  oc_dtype dtype = declared ? declared->tensor->dtype : OC_UNKNOWN;
  if (input->value_count > oc_value_limit(dtype))
    oc_fail(guard_of(bindings), OPCOST_ERROR_LIMIT,
            "input '%s': a value of its dtype has at most %zu elements", input->name,
            oc_value_limit(dtype));
  if (input->value_count && !input->integers && !input->reals)
    oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "input '%s': its value is missing",
            input->name);
  bool must_be_whole = !input->integers && oc_dtype_about(dtype)->integer;
  for (size_t i = 0; must_be_whole && i < input->value_count; i++)
    if (floor(input->reals[i]) != input->reals[i])
      oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "input '%s' is %s, so it cannot be %g",
              input->name, oc_dtype_about(dtype)->name, input->reals[i]);
  oc_input_binding *binding = binding_for(bindings, feed->edge.node);
  OC_RESERVE(&bindings->program->arena, binding->value, input->value_count + 1);
  oc_fill_value(binding->value.items, dtype, input);
  binding->value.count = input->value_count;
  binding->has_value = true;
}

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

/* A tensor that a node names, else a node, else a node's output as in "name:1". The edge's node is
 * OC_NONE if there is none. */
static oc_edge find_edge(const oc_graph *graph, const char *name) {
  oc_edge found = {OC_NONE, OC_NONE};
  uint32_t port = 0;
  size_t stem = split_port(&port, name);
  for (uint32_t i = 0; *name && i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    for (uint32_t p = 0; p < named_outputs(node); p++)
      if (strcmp(node->output_names[p], name) == 0) return (oc_edge){i, p};
    bool is_stem = stem && strncmp(node->name, name, stem) == 0 && !node->name[stem];
    if (strcmp(node->name, name) == 0)
      found = (oc_edge){i, OC_NONE};
    else if (is_stem && found.node == OC_NONE)
      found = (oc_edge){i, port};
  }
  return found;
}

static _Noreturn void unknown_fetch(const oc_bindings *bindings, const char *name) {
  const oc_graph *graph = bindings->program->main;
  oc_suggestion nearest = {.given = name};
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    for (uint32_t p = 0; p < named_outputs(node); p++) oc_suggest(&nearest, node->output_names[p]);
    oc_suggest(&nearest, node->name);
  }
  oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "the model has no tensor or node '%s'%s", name,
          oc_suggestion_text(&nearest));
}

void oc_bind_fetch(oc_bindings *bindings, const char *name) {
  oc_program *program = bindings->program;
  const oc_graph *graph = program->main;
  const oc_terminal *output = find_terminal(graph->outputs.items, graph->outputs.count, name);
  oc_terminal fetch = output ? *output : (oc_terminal){.edge = find_edge(graph, name)};
  if (!output && fetch.edge.node == OC_NONE) unknown_fetch(bindings, name);
  fetch.name = oc_program_name(program, name, strlen(name));
  *OC_PUSH(&program->arena, bindings->fetches) = fetch;
}
