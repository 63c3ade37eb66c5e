#include "passes/specialize/symbols.h"

#include <inttypes.h>
#include <string.h>

#include "passes/dim_formulas.h"
#include "passes/formula/equations.h"
#include "passes/formula/evaluate.h"
#include "passes/infer/sizes.h"

enum { NO_AXIS = -1 };

/* One dim of an input, or an integer, whose axis is NO_AXIS. */
typedef struct input_dim {
  const char *input;
  int axis;
  const char *formula; /* NULL if it is fixed */
  int64_t fixed;
  int64_t given; /* by a binding of the input, or OC_UNKNOWN_DIM */
} input_dim;

/* Symbols that one note is about. */
typedef struct listing {
  const char *text;
  size_t count;
} listing;

typedef struct solver {
  oc_arena *arena;
  const oc_bindings *bindings;
  const oc_trace *trace;
  OC_LIST(input_dim) dims;
  oc_map sizes, traced; /* by symbol */
  listing alike, as_traced;
} solver;

static const oc_entry *find(const oc_map *map, const char *name) {
  return oc_map_find(map, name, strlen(name));
}

static void set_size(solver *s, const char *symbol, int64_t size) {
  oc_map_put(&s->sizes, symbol, strlen(symbol), NULL)->number = size;
}

/* `binding` may be NULL. */
static void list_dims(solver *s, const char *name, const oc_declared *declared,
                      const oc_input_binding *binding) {
  for (int axis = 0; declared->tensor && axis < declared->tensor->rank; axis++) {
    input_dim dim = {.input = name,
                     .axis = axis,
                     .formula = oc_dim_name(declared, axis),
                     .fixed = declared->tensor->dims[axis],
                     .given = OC_UNKNOWN_DIM};
    if (binding && axis < binding->rank) dim.given = binding->dims[axis];
    *OC_PUSH(s->arena, s->dims) = dim;
  }
}

/* Any other tensor whose shape is bound counts as an input. */
static void list_input_dims(solver *s) {
  const oc_program *program = s->bindings->program;
  for (size_t i = 0; i < program->feeds.count; i++) {
    const oc_terminal *feed = &program->feeds.items[i];
    const oc_declared *declared = program->main->nodes.items[feed->edge.node].declared;
    list_dims(s, feed->name, declared, oc_binding_of(s->bindings, feed->edge.node));
  }
  for (size_t i = 0; i < s->bindings->inner.entries.count; i++) {
    const oc_entry *entry = s->bindings->inner.entries.items[i];
    const oc_tensor_place *place = (const void *)entry->key;
    const oc_input_binding *binding = entry->pointer;
    const oc_node *node = &program->graphs.items[place->graph]->nodes.items[place->edge.node];
    if (binding && place->edge.port < node->output_count)
      list_dims(s, binding->name, &node->declared[place->edge.port], binding);
  }
}

/* OC_UNKNOWN_DIM if none of these bindings gives it one. */
static int64_t bound_integer(const oc_map *bindings, const char *name) {
  for (size_t i = 0; i < bindings->entries.count; i++) {
    const oc_input_binding *binding = bindings->entries.items[i]->pointer;
    if (binding && binding->value.count == 1 && strcmp(binding->name, name) == 0)
      return binding->value.items[0].integer;
  }
  return OC_UNKNOWN_DIM;
}

static void list_integers(solver *s) {
  for (size_t i = 0; i < s->trace->integers.entries.count; i++) {
    const oc_entry *integer = s->trace->integers.entries.items[i];
    int64_t given = bound_integer(&s->bindings->inputs, integer->key);
    if (given < 0) given = bound_integer(&s->bindings->inner, integer->key);
    *OC_PUSH(s->arena, s->dims) =
        (input_dim){integer->key, NO_AXIS, integer->constant, .given = given};
  }
}

static const char *place_text(const solver *s, const input_dim *dim) {
  if (dim->axis == NO_AXIS) return dim->input;
  return oc_format(s->arena, "dim %d of %s", dim->axis, dim->input);
}

/* The file gives the traced values of formulas, and a symbol may never stand alone in one. */
static void find_traced_sizes(solver *s) {
  const oc_map *formulas = &s->trace->formulas;
  for (size_t i = 0; i < formulas->entries.count; i++) {
    const oc_entry *formula = formulas->entries.items[i];
    if (formula->number >= 0 && find(&s->trace->symbols, formula->key))
      oc_solve_for_dim(&s->traced, formula->key, formula->number);
  }
  for (size_t i = 0; i < s->dims.count; i++) {
    const char *text = s->dims.items[i].formula;
    const oc_entry *formula = text ? find(formulas, text) : NULL;
    if (formula && formula->number >= 0) oc_solve_for_dim(&s->traced, text, formula->number);
  }
}

/* ---- What the caller has bound ---- */

static void take_bound_dims(solver *s) {
  const oc_map *dims = &s->bindings->dims;
  for (size_t i = 0; i < dims->entries.count; i++) {
    const oc_entry *dim = dims->entries.items[i];
    if (dim->number >= 0) set_size(s, dim->key, dim->number);
  }
}

/* `stand_alone` picks the dims that are just a symbol, which have one solution. */
static void solve_inputs(solver *s, bool stand_alone) {
  for (size_t i = 0; i < s->dims.count; i++) {
    const input_dim *dim = &s->dims.items[i];
    if (!dim->formula || dim->given < 0) continue;
    if (stand_alone && !find(&s->trace->symbols, dim->formula)) continue;
    oc_solve_for_dim(&s->sizes, dim->formula, dim->given);
  }
}

static void take_bindings(solver *s) {
  solve_inputs(s, true);
  solve_inputs(s, false);
  oc_apply_dim_formulas(&s->sizes, s->bindings);
}

static void check_input_dim(const solver *s, const input_dim *dim) {
  if (dim->given < 0) return;
  int64_t size = dim->fixed;
  bool has_size = !dim->formula || oc_evaluate_dim(&size, dim->formula, &s->sizes);
  if (has_size && size == dim->given) return;

  oc_arena *arena = s->arena;
  const char *why = NULL;
  if (!dim->formula)
    why = oc_format(arena,
                    "it was exported as %" PRId64
                    "; export the model again with that size, or with dynamic_shapes",
                    size);
  else if (find(&s->trace->symbols, dim->formula))
    why = oc_format(arena, "it is %s, which is %" PRId64 " elsewhere", dim->formula, size);
  else
    why = oc_format(arena, "it is %s, which cannot come to that", dim->formula);
  oc_fail(arena->guard, OPCOST_ERROR_ARGUMENT, "%s cannot be %" PRId64 ": %s", place_text(s, dim),
          dim->given, why);
}

/* ---- What is assumed ---- */

/* NULL if no input has the symbol. */
static const input_dim *first_place_of(const solver *s, const char *symbol) {
  for (size_t i = 0; i < s->dims.count; i++) {
    const char *formula = s->dims.items[i].formula;
    if (formula && oc_formula_has_dim(formula, symbol)) return &s->dims.items[i];
  }
  return NULL;
}

enum { LISTED_SYMBOLS = 3 };

static void assume_size(solver *s, listing *list, const char *symbol, int64_t size) {
  set_size(s, symbol, size);
  if (++list->count > LISTED_SYMBOLS) return;
  const char *separator = list->count > 1 ? ", " : "";
  list->text = oc_format(s->arena, "%s%s%s=%" PRId64, list->text, separator, symbol, size);
  const input_dim *place = first_place_of(s, symbol);
  if (place) list->text = oc_format(s->arena, "%s (%s)", list->text, place_text(s, place));
}

static void add_note(const solver *s, oc_notes *notes, const listing *list, const char *before,
                     const char *after) {
  if (!list->count) return;
  const char *more = "";
  if (list->count > LISTED_SYMBOLS)
    more = oc_format(s->arena, " and %zu more", list->count - LISTED_SYMBOLS);
  *OC_PUSH(s->arena, *notes) = oc_format(s->arena, "%s: %s%s. %s", before, list->text, more, after);
}

/* The group of a dim that is just a symbol. NULL for any other dim. */
static oc_entry *group_of(oc_map *groups, const solver *s, const input_dim *dim) {
  const oc_entry *traced = dim->formula ? find(&s->traced, dim->formula) : NULL;
  if (!traced || dim->axis == NO_AXIS) return NULL;
  const int64_t key[] = {traced->number, dim->axis};
  bool added = false;
  oc_entry *group = oc_map_put(groups, key, sizeof key, &added);
  if (added) group->number = OC_UNKNOWN_DIM;
  return group;
}

/* A decoding step has a symbol for the length of each of its caches, and binding one binds all. */
static void follow_alike_symbols(solver *s) {
  enum { DISPUTED = -2 };
  oc_map groups = {.arena = s->arena}; /* by traced size and axis: the size of those bound */
  for (size_t i = 0; i < s->dims.count; i++) {
    oc_entry *group = group_of(&groups, s, &s->dims.items[i]);
    const oc_entry *bound = group ? find(&s->sizes, s->dims.items[i].formula) : NULL;
    if (!bound) continue;
    bool agrees = group->number == OC_UNKNOWN_DIM || group->number == bound->number;
    group->number = agrees ? bound->number : DISPUTED;
  }
  for (size_t i = 0; i < s->dims.count; i++) {
    const char *symbol = s->dims.items[i].formula;
    const oc_entry *group = group_of(&groups, s, &s->dims.items[i]);
    if (!group || group->number < 0 || find(&s->sizes, symbol)) continue;
    if (!oc_dim_formula(s->bindings, symbol)) assume_size(s, &s->alike, symbol, group->number);
  }
}

/* `needed_only` picks the symbols that the formula of a bound dim waits for. */
static void take_traced_sizes(solver *s, bool needed_only) {
  for (size_t i = 0; i < s->traced.entries.count; i++) {
    const oc_entry *symbol = s->traced.entries.items[i];
    if (find(&s->sizes, symbol->key) || oc_dim_formula(s->bindings, symbol->key)) continue;
    if (needed_only && !oc_dim_formulas_need(s->bindings, symbol->key)) continue;
    assume_size(s, &s->as_traced, symbol->key, symbol->number);
  }
}

/* The end of the export's range that a size is past, as in "up to 512". NULL if it is within. */
static const char *broken_bound(const solver *s, const oc_entry *size) {
  /* PyTorch's ranges start at 2 by default, but it runs such programs at sizes 0 and 1 too. */
  enum { UNENFORCED_MINIMUM = 2 };
  const oc_entry *largest = find(&s->trace->symbols, size->key);
  if (largest && largest->number != OC_NOT_TRACED && size->number > largest->number)
    return oc_format(s->arena, "up to %" PRId64, largest->number);
  const oc_entry *smallest = find(&s->trace->minimums, size->key);
  if (smallest && smallest->number > UNENFORCED_MINIMUM && size->number < smallest->number)
    return oc_format(s->arena, "from %" PRId64, smallest->number);
  return NULL;
}

static void note_sizes_past_range(const solver *s, oc_notes *notes) {
  for (size_t i = 0; i < s->sizes.entries.count; i++) {
    const oc_entry *size = s->sizes.entries.items[i];
    const char *bound = broken_bound(s, size);
    if (!bound) continue;
    *OC_PUSH(s->arena, *notes) =
        oc_format(s->arena,
                  "%s is %" PRId64
                  ", but the export holds only %s. The model may run other ops at that size.",
                  size->key, size->number, bound);
    return;
  }
}

oc_map oc_symbol_sizes(oc_arena *arena, const oc_bindings *bindings, oc_notes *notes) {
  oc_map empty = {.arena = arena};
  solver s = {.arena = arena,
              .bindings = bindings,
              .trace = bindings->program->trace,
              .sizes = empty,
              .traced = empty,
              .alike = {.text = ""},
              .as_traced = {.text = ""}};
  list_input_dims(&s);
  list_integers(&s);
  find_traced_sizes(&s);

  take_bound_dims(&s);
  take_bindings(&s);
  follow_alike_symbols(&s);
  if (bindings->formulas.entries.count) {
    take_traced_sizes(&s, true);
    take_bindings(&s);
    follow_alike_symbols(&s);
  }
  take_traced_sizes(&s, false);
  for (size_t i = 0; i < s.dims.count; i++) check_input_dim(&s, &s.dims.items[i]);
  oc_check_dim_formulas(&s.sizes, bindings);

  add_note(&s, notes, &s.as_traced, "Sizes are as traced", "Change them with --input or --dim.");
  add_note(&s, notes, &s.alike, "Sizes follow a bound one that was traced alike",
           "Bind them too if they differ.");
  note_sizes_past_range(&s, notes);
  return s.sizes;
}
