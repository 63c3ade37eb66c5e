#include "passes/specialize.h"

#include <string.h>

#include "passes/formula/evaluate.h"
#include "passes/specialize/symbols.h"

typedef struct specializer {
  oc_arena *arena, *scratch;
  oc_program *program; /* the copy */
  oc_map sizes;        /* by symbol */
  oc_map assumed;      /* the same, with 1 for each symbol that has no size */
  oc_map numbers;      /* by interned formula: an `evaluation` */
  oc_map attrs;        /* by attribute: its copy */
  oc_map reported;     /* the symbols in `unbound` */
  oc_specialized result;
} specializer;

typedef struct evaluation {
  oc_number value, assumed;
} evaluation;

static const evaluation *evaluate(specializer *s, const char *formula) {
  oc_entry *entry = oc_map_put_address(&s->numbers, formula, NULL);
  if (entry->constant) return entry->constant;
  evaluation result = {.value = oc_evaluate_formula(formula, &s->sizes)};
  result.assumed = result.value;
  if (!oc_number_is_known(result.value)) result.assumed = oc_evaluate_formula(formula, &s->assumed);
  entry->constant = oc_copy(s->scratch, &result, 1, sizeof result);
  return entry->constant;
}

/* ---- Tensors ---- */

static int64_t as_size(oc_number number) {
  oc_number whole = oc_number_floor(number);
  return oc_number_is_known(whole) && whole.numerator >= 0 ? whole.numerator : OC_UNKNOWN_DIM;
}

static void report_unbound(specializer *s, const oc_node *node, const char *formula, int axis) {
  oc_formula_word name;
  while (oc_next_dim_name(&name, &formula)) {
    if (oc_map_find(&s->sizes, name.start, name.length)) continue;
    bool is_new = false;
    oc_map_put(&s->reported, name.start, name.length, &is_new);
    if (!is_new) continue;
    const char *symbol = oc_intern(&s->program->pool, name.start, name.length);
    *OC_PUSH(s->arena, s->result.unbound) = (opcost_unbound_dim){node->name, symbol, axis};
  }
}

/* Returns whether all are known. */
static bool fill_dims(int64_t *dims, int64_t *assumed, specializer *s, const oc_node *node,
                      const oc_declared *declared) {
  bool all_known = true;
  for (int i = 0; i < declared->tensor->rank; i++) {
    const char *formula = declared->dim_names ? declared->dim_names[i] : NULL;
    dims[i] = assumed[i] = declared->tensor->dims[i];
    if (!formula) continue;
    const evaluation *size = evaluate(s, formula);
    if (size->value.real < 0)
      oc_fail(s->arena->guard, OPCOST_ERROR_ARGUMENT,
              "node '%s': these sizes are too small for it: dim %d of its result comes to %.0f",
              node->name, i, size->value.real);
    dims[i] = as_size(size->value);
    assumed[i] = as_size(size->assumed);
    if (dims[i] < 0) report_unbound(s, node, formula, i);
    all_known &= dims[i] >= 0;
  }
  return all_known;
}

/* False unless all are known. */
static bool fill_strides(int64_t *strides, specializer *s, const oc_declared *declared) {
  const oc_tensor *tensor = declared->tensor;
  for (int i = 0; i < tensor->stride_count; i++) {
    const char *formula = declared->stride_names ? declared->stride_names[i] : NULL;
    strides[i] = formula ? as_size(evaluate(s, formula)->value) : tensor->strides[i];
    if (strides[i] < 0) return false;
  }
  return true;
}

static oc_declared specialize_tensor(specializer *s, const oc_node *node,
                                     const oc_declared *declared) {
  if (!declared->tensor) return *declared;
  int64_t dims[OC_MAX_RANK];
  int64_t assumed_dims[OC_MAX_RANK];
  int64_t strides[OC_MAX_RANK];
  oc_pool *pool = &s->program->pool;
  oc_tensor draft = *declared->tensor;
  bool is_known = fill_dims(dims, assumed_dims, s, node, declared);
  if (!is_known || !fill_strides(strides, s, declared)) draft.stride_count = 0;
  draft.dims = dims;
  draft.strides = strides;
  const oc_tensor *tensor = oc_tensor_intern(pool, &draft);
  if (is_known) return (oc_declared){.tensor = tensor};

  draft.dims = assumed_dims;
  return (oc_declared){.tensor = oc_tensor_assume(pool, tensor, &draft)};
}

/* ---- Attributes ---- */

static const oc_attr *specialize_attr(specializer *s, const oc_attr *attr);

/* `attr` is { formula = ..., dtype = ... }, and stays so if its value is unknown. */
static oc_attr evaluated_attr(specializer *s, const oc_attr *attr, const char *formula) {
  oc_number number = evaluate(s, formula)->value;
  if (!oc_number_is_known(number)) return *attr;
  const oc_attr *dtype = oc_attr_find(attr, OC_FORMULA_DTYPE_FIELD);
  if (dtype && dtype->kind == OC_ATTR_TEXT && strcmp(dtype->text, "bool") == 0)
    return (oc_attr){OC_ATTR_BOOLEAN, .integer = number.real != 0};
  if (!oc_number_is_whole(number)) return (oc_attr){OC_ATTR_REAL, .real = number.real};
  return (oc_attr){OC_ATTR_INTEGER, .integer = number.numerator};
}

static oc_attr specialized_table(specializer *s, const oc_attr *table) {
  const oc_attr *formula = oc_attr_find(table, OC_FORMULA_FIELD);
  if (formula && formula->kind == OC_ATTR_TEXT) return evaluated_attr(s, table, formula->text);
  oc_field *fields = oc_copy(s->scratch, table->fields, table->count, sizeof *fields);
  for (size_t i = 0; i < table->count; i++) fields[i].value = specialize_attr(s, fields[i].value);
  return (oc_attr){OC_ATTR_TABLE, table->count, .fields = fields};
}

static oc_attr specialized_list(specializer *s, const oc_attr *list) {
  const oc_attr **items = OC_NEW(s->scratch, const oc_attr *, list->count);
  for (size_t i = 0; i < list->count; i++) items[i] = specialize_attr(s, list->items[i]);
  return (oc_attr){OC_ATTR_LIST, list->count, .items = items};
}

static const oc_attr *specialize_attr(specializer *s, const oc_attr *attr) {
  bool is_nested = attr->kind == OC_ATTR_TABLE || attr->kind == OC_ATTR_LIST;
  if (!is_nested && attr->kind != OC_ATTR_GRAPH) return attr;
  oc_entry *entry = oc_map_put_address(&s->attrs, attr, NULL);
  if (entry->constant) return entry->constant;
  oc_attr draft = *attr;
  if (attr->kind == OC_ATTR_GRAPH) draft.graph = s->program->graphs.items[attr->graph->id];
  if (attr->kind == OC_ATTR_TABLE) draft = specialized_table(s, attr);
  if (attr->kind == OC_ATTR_LIST) draft = specialized_list(s, attr);
  entry->constant = oc_attr_intern(&s->program->pool, &draft);
  return entry->constant;
}

/* ---- The program ---- */

static void specialize_node(specializer *s, oc_node *node) {
  oc_declared *declared = OC_NEW(s->arena, oc_declared, node->output_count);
  for (uint32_t i = 0; i < node->output_count; i++)
    declared[i] = specialize_tensor(s, node, &node->declared[i]);
  node->declared = declared;
  if (node->attrs) node->attrs = specialize_attr(s, node->attrs);
}

/* `graph` is a copy that still shares its lists with the original. */
static void specialize_graph(specializer *s, oc_graph *graph) {
  oc_node *nodes = oc_copy(s->arena, graph->nodes.items, graph->nodes.count, sizeof *nodes);
  for (size_t i = 0; i < graph->nodes.count; i++) specialize_node(s, &nodes[i]);
  graph->nodes.items = nodes;

  oc_terminal *results =
      oc_copy(s->arena, graph->outputs.items, graph->outputs.count, sizeof *results);
  for (size_t i = 0; i < graph->outputs.count; i++) {
    oc_edge edge = results[i].edge;
    if (edge.node != OC_NONE) results[i].declared = nodes[edge.node].declared[edge.port];
  }
  graph->outputs.items = results;
}

/* It has graphs and a pool of its own, and shares the rest. */
static oc_program *copy_program(oc_arena *arena, const oc_program *original) {
  oc_program *copy = oc_program_alias(arena, original);
  for (size_t i = 0; i < original->graphs.count; i++)
    copy->graphs.items[i] = oc_copy(arena, original->graphs.items[i], 1, sizeof(oc_graph));
  copy->main = copy->graphs.items[original->main->id];
  return copy;
}

/* The copy's inputs declare their shapes, so only their values stay bound. */
static const oc_bindings *bindings_for_copy(const specializer *s, const oc_bindings *given) {
  oc_bindings *bindings = oc_copy(s->arena, given, 1, sizeof *given);
  bindings->program = s->program;
  bindings->dims = bindings->formulas = bindings->inputs = (oc_map){.arena = s->arena};
  for (size_t i = 0; i < given->inputs.entries.count; i++) {
    const oc_entry *entry = given->inputs.entries.items[i];
    if (!entry->pointer) continue;
    oc_input_binding *input = oc_copy(s->arena, entry->pointer, 1, sizeof *input);
    if (s->program->main->nodes.items[input->node].role == OC_INPUT) input->rank = OC_UNKNOWN_RANK;
    oc_map_put(&bindings->inputs, entry->key, entry->size, NULL)->pointer = input;
  }
  return bindings;
}

static void assume_ones(specializer *s, const oc_trace *trace) {
  for (size_t i = 0; i < trace->symbols.entries.count; i++) {
    const oc_entry *symbol = trace->symbols.entries.items[i];
    const oc_entry *size = oc_map_find(&s->sizes, symbol->key, symbol->size);
    oc_map_put(&s->assumed, symbol->key, symbol->size, NULL)->number = size ? size->number : 1;
  }
}

oc_specialized oc_specialize(oc_arena *arena, const oc_bindings *bindings) {
  const oc_trace *trace = bindings->program->trace;
  if (!trace) return (oc_specialized){.bindings = bindings};
  oc_arena *scratch = oc_arena_child(arena);
  oc_map empty = {.arena = scratch};
  specializer s = {.arena = arena,
                   .scratch = scratch,
                   .program = copy_program(arena, bindings->program),
                   .assumed = empty,
                   .numbers = empty,
                   .attrs = empty,
                   .reported = empty};
  for (size_t i = 0; i < trace->notes.count; i++)
    *OC_PUSH(arena, s.result.notes) = trace->notes.items[i];
  s.sizes = oc_symbol_sizes(arena, bindings, &s.result.notes);
  assume_ones(&s, trace);
  for (size_t i = 0; i < s.program->graphs.count; i++)
    specialize_graph(&s, s.program->graphs.items[i]);

  /* With a fetch, only what it needs is estimated. */
  for (size_t i = 0; bindings->fetches.count && i < s.program->main->nodes.count; i++)
    s.program->main->nodes.items[i].kept = false;
  s.result.bindings = bindings_for_copy(&s, bindings);
  oc_arena_free(scratch);
  return s.result;
}
