#include "passes/bindings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "graph/lookup.h"
#include "passes/formula/evaluate.h"
#include "passes/unknown_names.h"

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

static void list_input_dims(oc_bindings *bindings) {
  const oc_program *program = bindings->program;
  for (size_t i = 0; i < program->feeds.count; i++) {
    const oc_declared *declared = declared_feed(program, &program->feeds.items[i]);
    if (!declared || !declared->dim_names) continue;
    for (int d = 0; d < declared->tensor->rank; d++) {
      const char *name = declared->dim_names[d];
      if (name) oc_map_put(&bindings->dims, name, strlen(name), NULL)->number = OC_UNKNOWN_DIM;
    }
  }
}

static oc_bindings *empty_bindings(oc_arena *arena, const oc_program *program) {
  oc_map empty = {.arena = arena};
  oc_bindings *bindings = OC_NEW(arena, oc_bindings, 1);
  *bindings = (oc_bindings){.arena = arena,
                            .program = program,
                            .dims = empty,
                            .formulas = empty,
                            .inputs = empty,
                            .inner = empty,
                            .donated = empty};
  oc_pool_init(&bindings->texts, arena, NULL);
  return bindings;
}

oc_bindings *oc_bindings_new(oc_arena *arena, const oc_program *program) {
  oc_bindings *bindings = empty_bindings(arena, program);
  if (program->trace)
    list_symbols(bindings, &program->trace->symbols);
  else
    list_input_dims(bindings);
  return bindings;
}

static oc_guard *guard_of(const oc_bindings *bindings) { return bindings->arena->guard; }

static bool is_or_has_dim(const char *declared, const char *name) {
  if (!declared) return false;
  if (strcmp(declared, name) == 0) return true;
  return oc_formula_has_dim(declared, name) && oc_is_formula(declared);
}

static bool declares_dim(const oc_node *node, const char *name) {
  for (uint32_t port = 0; node->declared && port < node->output_count; port++) {
    const oc_declared *declared = &node->declared[port];
    for (int axis = 0; declared->dim_names && axis < declared->tensor->rank; axis++)
      if (is_or_has_dim(declared->dim_names[axis], name)) return true;
  }
  return false;
}

/* A dim that no input has, such as the count of what NonZero finds or the b of "2*b", is listed
 * once it is bound. */
static void list_inner_dim(oc_bindings *bindings, const char *name) {
  const oc_program *program = bindings->program;
  if (program->trace || oc_map_find(&bindings->dims, name, strlen(name))) return;
  for (size_t g = 0; g < program->graphs.count; g++) {
    const oc_graph *graph = program->graphs.items[g];
    for (size_t i = 0; i < graph->nodes.count; i++) {
      if (!declares_dim(&graph->nodes.items[i], name)) continue;
      oc_map_put(&bindings->dims, name, strlen(name), NULL)->number = OC_UNKNOWN_DIM;
      return;
    }
  }
}

oc_entry *oc_dim_entry(oc_bindings *bindings, const char *name) {
  list_inner_dim(bindings, name);
  oc_entry *entry = oc_map_find(&bindings->dims, name, strlen(name));
  if (!entry) oc_refuse_dim(&bindings->dims, name);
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

void oc_bind_donation(oc_bindings *bindings, const char *name) {
  const oc_program *program = bindings->program;
  const oc_terminal *feed = oc_find_terminal(program->feeds.items, program->feeds.count, name);
  if (!feed) oc_refuse_input(program, name);
  const char *node = program->main->nodes.items[feed->edge.node].name;
  oc_map_put(&bindings->donated, node, strlen(node), NULL);
}

/* A tensor that is about to be bound. */
typedef struct target {
  const oc_graph *graph;
  const oc_node *node;
  oc_edge edge;
  bool is_input;
} target;

/* The graph is NULL if there is no such tensor. */
static target look_for_target(const oc_program *program, const char *name) {
  const oc_terminal *feed = oc_find_terminal(program->feeds.items, program->feeds.count, name);
  if (feed)
    return (target){program->main, &program->main->nodes.items[feed->edge.node], feed->edge, true};
  oc_found_tensor found = oc_find_tensor(program, name);
  if (!found.graph || program->records) return (target){0};
  const oc_node *node = &found.graph->nodes.items[found.edge.node];
  bool is_fed = node->role == OC_INPUT || node->role == OC_FEED;
  return (target){found.graph, node, found.edge, is_fed && found.graph == program->main};
}

static target find_target(const oc_bindings *bindings, const char *name) {
  target it = look_for_target(bindings->program, name);
  if (!it.graph) oc_refuse_input_or_tensor(bindings->program, name);
  return it;
}

/* NULL if the file says nothing of the tensor. */
static const oc_declared *declared_target(target it) {
  if (!it.node->declared || it.edge.port >= it.node->output_count) return NULL;
  const oc_declared *declared = &it.node->declared[it.edge.port];
  return declared->tensor ? declared : NULL;
}

static oc_input_binding *binding_for(oc_bindings *bindings, target it, const char *name) {
  oc_tensor_place key = {it.graph->id, it.edge};
  oc_entry *entry = NULL;
  if (it.is_input)
    entry = oc_map_put(&bindings->inputs, &it.edge.node, sizeof it.edge.node, NULL);
  else
    entry = oc_map_put(&bindings->inner, &key, sizeof key, NULL);
  if (!entry->pointer) {
    oc_input_binding blank = {.name = oc_intern_string(&bindings->texts, name),
                              .node = it.edge.node,
                              .rank = OC_UNKNOWN_RANK};
    entry->pointer = oc_copy(bindings->arena, &blank, 1, sizeof blank);
  }
  return entry->pointer;
}

const oc_input_binding *oc_inner_binding(const oc_bindings *bindings, oc_tensor_place place) {
  if (!bindings->inner.entries.count) return NULL;
  const oc_entry *entry = oc_map_find(&bindings->inner, &place, sizeof place);
  return entry ? entry->pointer : NULL;
}

const oc_input_binding *oc_binding_of(const oc_bindings *bindings, uint32_t node) {
  const oc_entry *entry = oc_map_find(&bindings->inputs, &node, sizeof node);
  return entry ? entry->pointer : NULL;
}

void oc_bind_input(oc_bindings *bindings, const opcost_tensor *input) {
  target it = find_target(bindings, input->name);
  const oc_declared *declared = declared_target(it);
  if (input->rank > OC_MAX_RANK || input->rank < OC_UNKNOWN_RANK)
    oc_fail(guard_of(bindings), OPCOST_ERROR_LIMIT, "input '%s': rank %d is past the limit of %d",
            input->name, input->rank, OC_MAX_RANK);
  if (input->rank > 0 && !input->dims)
    oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "input '%s': its dims are missing",
            input->name);
  bool both_ranked = declared && declared->tensor->rank >= 0 && input->rank >= 0;
  bool is_handle = declared && declared->tensor->dtype == OC_RESOURCE;
  if (both_ranked && !is_handle && declared->tensor->rank != input->rank)
    oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT,
            "input '%s' is %s, so it takes %d dims, not %d", input->name,
            oc_tensor_to_text(declared->tensor).text, declared->tensor->rank, input->rank);
  oc_input_binding *binding = binding_for(bindings, it, input->name);
  if (is_handle) bindings->shapes_variable = true;
  binding->rank = input->rank;
  for (int i = 0; i < input->rank; i++)
    binding->dims[i] = input->dims[i] < 0 ? OC_UNKNOWN_DIM : input->dims[i];
}

void oc_bind_value(oc_bindings *bindings, const opcost_tensor *input) {
  target it = find_target(bindings, input->name);
  const oc_declared *declared = declared_target(it);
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
  oc_input_binding *binding = binding_for(bindings, it, input->name);
  OC_RESERVE(bindings->arena, binding->value, input->value_count + 1);
  oc_fill_value(binding->value.items, dtype, input);
  binding->value.count = input->value_count;
  binding->has_value = true;
}

/* False if the model has nothing of that name. */
static bool add_fetch(oc_bindings *bindings, const char *name) {
  const oc_graph *graph = bindings->program->main;
  const oc_terminal *output = oc_find_terminal(graph->outputs.items, graph->outputs.count, name);
  oc_terminal fetch = output ? *output : (oc_terminal){.edge = oc_find_edge(graph, name)};
  if (!output && fetch.edge.node == OC_NONE) return false;
  fetch.name = oc_intern_string(&bindings->texts, name);
  *OC_PUSH(bindings->arena, bindings->fetches) = fetch;
  return true;
}

void oc_bind_fetch(oc_bindings *bindings, const char *name) {
  if (!add_fetch(bindings, name)) oc_refuse_fetch(bindings->program, name);
}

/* ---- Copies ---- */

void oc_copy_fetches(oc_bindings *bindings, const oc_bindings *from) {
  for (size_t i = 0; i < from->fetches.count; i++) {
    const char *name = from->fetches.items[i].name;
    if (!add_fetch(bindings, name))
      oc_fail(guard_of(bindings), OPCOST_ERROR_ARGUMENT, "'%s' is fetched, so it must stay", name);
  }
}

static void copy_tensor_bindings(oc_bindings *bindings, const oc_map *from) {
  for (size_t i = 0; i < from->entries.count; i++) {
    const oc_input_binding *old = from->entries.items[i]->pointer;
    target it = old ? look_for_target(bindings->program, old->name) : (target){0};
    if (!it.graph) continue;
    oc_input_binding *binding = binding_for(bindings, it, old->name);
    binding->rank = old->rank;
    memcpy(binding->dims, old->dims, sizeof old->dims);
    binding->has_value = old->has_value;
    OC_RESERVE(bindings->arena, binding->value, old->value.count + 1);
    binding->value.count = old->value.count;
    for (size_t v = 0; v < old->value.count; v++) binding->value.items[v] = old->value.items[v];
  }
}

oc_bindings *oc_bindings_copy(oc_arena *arena, const oc_bindings *from, const oc_program *program) {
  oc_bindings *bindings = empty_bindings(arena, program);
  bindings->dims = oc_map_copy(arena, &from->dims);
  bindings->donated = oc_map_copy(arena, &from->donated);
  bindings->formulas = oc_map_copy(arena, &from->formulas);
  for (size_t i = 0; i < bindings->formulas.entries.count; i++) {
    oc_entry *formula = bindings->formulas.entries.items[i];
    if (formula->constant)
      formula->constant = oc_intern_string(&bindings->texts, formula->constant);
  }
  copy_tensor_bindings(bindings, &from->inputs);
  copy_tensor_bindings(bindings, &from->inner);
  bindings->shapes_variable = from->shapes_variable;
  bindings->measurements = from->measurements;
  bindings->rewrites = from->rewrites;
  return bindings;
}
