#include "passes/dim_formulas.h"

#include <inttypes.h>
#include <string.h>

#include "passes/formula/evaluate.h"

void oc_bind_dim_formula(oc_bindings *bindings, const char *name, const char *formula) {
  oc_arena *arena = bindings->arena;
  if (strlen(formula) > OC_MAX_FORMULA)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "dim '%s': its formula is past the limit of %d bytes",
            name, OC_MAX_FORMULA);
  if (!oc_is_formula(formula))
    oc_fail(arena->guard, OPCOST_ERROR_ARGUMENT,
            "dim '%s': '%s' is neither a size nor a formula such as past+1", name, formula);
  oc_formula_word word;
  for (const char *at = formula; oc_next_dim_name(&word, &at);)
    oc_dim_entry(bindings, oc_intern(&bindings->texts, word.start, word.length));
  oc_bind_dim(bindings, name, OC_UNKNOWN_DIM);
  oc_entry *entry = oc_map_put(&bindings->formulas, name, strlen(name), NULL);
  entry->constant = oc_intern_string(&bindings->texts, formula);
}

const char *oc_dim_formula(const oc_bindings *bindings, const char *name) {
  const oc_entry *entry = oc_map_find(&bindings->formulas, name, strlen(name));
  return entry ? entry->constant : NULL;
}

bool oc_dim_formulas_need(const oc_bindings *bindings, const char *name) {
  for (size_t i = 0; i < bindings->formulas.entries.count; i++) {
    const char *formula = bindings->formulas.entries.items[i]->constant;
    if (formula && oc_formula_has_dim(formula, name)) return true;
  }
  return false;
}

/* Returns whether it added the dim. */
static bool apply(oc_map *sizes, const oc_entry *dim) {
  if (!dim->constant || oc_map_find(sizes, dim->key, dim->size)) return false;
  int64_t size = 0;
  if (!oc_evaluate_dim(&size, dim->constant, sizes)) return false;
  oc_map_put(sizes, dim->key, dim->size, NULL)->number = size;
  return true;
}

void oc_apply_dim_formulas(oc_map *sizes, const oc_bindings *bindings) {
  /* One formula may need the result of a later one. */
  for (bool added = true; added;) {
    added = false;
    for (size_t i = 0; i < bindings->formulas.entries.count; i++)
      added |= apply(sizes, bindings->formulas.entries.items[i]);
  }
}

static void check(const oc_map *sizes, const char *name, const char *formula) {
  oc_guard *guard = sizes->arena->guard;
  oc_formula_word word;
  for (const char *at = formula; oc_next_dim_name(&word, &at);)
    if (!oc_map_find(sizes, word.start, word.length))
      oc_fail(guard, OPCOST_ERROR_ARGUMENT, "dim '%s' is %s, so '%.*s' needs a size too", name,
              formula, (int)word.length, word.start);
  int64_t size = 0;
  if (!oc_evaluate_dim(&size, formula, sizes))
    oc_fail(guard, OPCOST_ERROR_ARGUMENT, "dim '%s' is %s, which comes to %g and is no size", name,
            formula, oc_evaluate_formula(formula, sizes).real);
  const oc_entry *found = oc_map_find(sizes, name, strlen(name));
  if (found && found->number != size)
    oc_fail(guard, OPCOST_ERROR_ARGUMENT,
            "dim '%s' is %s, which comes to %" PRId64 ", but an input's shape makes it %" PRId64,
            name, formula, size, found->number);
}

void oc_check_dim_formulas(const oc_map *sizes, const oc_bindings *bindings) {
  for (size_t i = 0; i < bindings->formulas.entries.count; i++) {
    const oc_entry *dim = bindings->formulas.entries.items[i];
    if (dim->constant) check(sizes, dim->key, dim->constant);
  }
}
