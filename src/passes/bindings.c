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

void oc_bindings_init(oc_bindings *bindings, oc_program *program) {
  oc_map empty = {.arena = &program->arena};
  *bindings = (oc_bindings){.program = program, .dims = empty, .inputs = empty};
  for (size_t i = 0; i < program->feeds.count; i++) {
    const oc_declared *declared = declared_feed(program, &program->feeds.items[i]);
    for (int d = 0; declared && declared->dim_names && d < declared->tensor->rank; d++) {
      const char *name = declared->dim_names[d];
      if (name) oc_map_put(&bindings->dims, name, strlen(name), NULL)->number = OC_UNKNOWN_DIM;
    }
  }
}

static oc_guard *guard_of(const oc_bindings *bindings) { return bindings->program->arena.guard; }

/* Fails with the nearest name, or else with the first few that there are. */
static _Noreturn void unknown(const oc_bindings *bindings, const char *what, const char *name,
                              const char *(*name_at)(const oc_bindings *, size_t), size_t count) {
  enum { LISTED = 8 };
  oc_suggestion nearest = {.given = name};
  const char *list = "";
  for (size_t i = 0; i < count; i++) {
    oc_suggest(&nearest, name_at(bindings, i));
    if (i <= LISTED)
      list = oc_format(&bindings->program->arena, "%s%s%.100s", list, i ? ", " : "; it has ",
                       i < LISTED ? name_at(bindings, i) : "...");
  }
  oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "the model has no %s '%s'%s", what, name,
          nearest.best ? oc_suggestion_text(&nearest)
          : count      ? list
                       : "; it has none");
}

static const char *dim_name(const oc_bindings *bindings, size_t i) {
  return bindings->dims.entries.items[i]->key;
}

static const char *feed_name(const oc_bindings *bindings, size_t i) {
  return bindings->program->feeds.items[i].name;
}

void oc_bind_dim(oc_bindings *bindings, const char *name, int64_t size) {
  oc_entry *entry = oc_map_find(&bindings->dims, name, strlen(name));
  if (!entry) unknown(bindings, "symbolic dim", name, dim_name, bindings->dims.entries.count);
  if (size < OC_UNKNOWN_DIM)
    oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "dim '%s' cannot be %" PRId64, name, size);
  entry->number = size;
}

/* TensorFlow's ":0" is optional. */
static bool same_tensor_name(const char *a, const char *b) {
  while (*a && *a == *b) a++, b++;
  return (!*a && (!*b || strcmp(b, ":0") == 0)) || (!*b && strcmp(a, ":0") == 0);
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
  if (declared && declared->tensor->rank >= 0 && input->rank >= 0 &&
      declared->tensor->rank != input->rank)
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
  for (size_t i = 0; !input->integers && i < input->value_count; i++)
    if (oc_dtype_about(dtype)->integer && floor(input->reals[i]) != input->reals[i])
      oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "input '%s' is %s, so it cannot be %g",
              input->name, oc_dtype_about(dtype)->name, input->reals[i]);
  oc_input_binding *binding = binding_for(bindings, feed->edge.node);
  OC_RESERVE(&bindings->program->arena, binding->value, input->value_count + 1);
  oc_fill_value(binding->value.items, dtype, input);
  binding->value.count = input->value_count;
  binding->has_value = true;
}

/* A tensor that a node names, else a node's output as in "name:1", else a node. */
static bool find_edge(oc_edge *out, const oc_graph *graph, const char *name,
                      oc_suggestion *nearest) {
  const char *colon = strrchr(name, ':');
  char *end = NULL;
  unsigned long port = colon ? strtoul(colon + 1, &end, 10) : 0;
  size_t stem = colon && colon[1] && !*end && port < OC_MAX_OPERANDS ? (size_t)(colon - name) : 0;
  *out = (oc_edge){OC_NONE, OC_NONE};
  for (uint32_t i = 0; i < graph->nodes.count; i++) {
    const oc_node *node = &graph->nodes.items[i];
    for (uint32_t p = 0; node->output_names && p < node->output_count; p++) {
      if (nearest) oc_suggest(nearest, node->output_names[p]);
      if (strcmp(node->output_names[p], name) != 0) continue;
      *out = (oc_edge){i, p};
      return true;
    }
    if (nearest) oc_suggest(nearest, node->name);
    if (strcmp(node->name, name) == 0)
      *out = (oc_edge){i, OC_NONE};
    else if (stem && out->node == OC_NONE && strncmp(node->name, name, stem) == 0 &&
             !node->name[stem])
      *out = (oc_edge){i, (uint32_t)port};
  }
  return out->node != OC_NONE;
}

void oc_bind_fetch(oc_bindings *bindings, const char *name) {
  oc_program *program = bindings->program;
  const oc_graph *graph = program->main;
  const oc_terminal *output = find_terminal(graph->outputs.items, graph->outputs.count, name);
  oc_terminal fetch = output ? *output : (oc_terminal){0};
  if (!output && (!*name || !find_edge(&fetch.edge, graph, name, NULL))) {
    oc_suggestion nearest = {.given = name};
    find_edge(&fetch.edge, graph, name, &nearest);
    oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "the model has no tensor or node '%s'%s",
            name, oc_suggestion_text(&nearest));
  }
  fetch.name = oc_program_name(program, name, strlen(name));
  *OC_PUSH(&program->arena, bindings->fetches) = fetch;
}
