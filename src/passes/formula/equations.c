#include "passes/formula/equations.h"

#include <string.h>

#include "passes/formula/evaluate.h"

static const int64_t LARGEST_SOLUTION = INT64_C(1) << 48;

/* Copies the sizes that the formula needs into `trial`, and returns the entry of the one that is
 * unknown. NULL if there is none, or several. */
static oc_entry *only_unknown(oc_map *trial, const oc_map *sizes, const char *formula) {
  oc_entry *unknown = NULL;
  oc_formula_word name;
  while (oc_next_dim_name(&name, &formula)) {
    const oc_entry *known = oc_map_find(sizes, name.start, name.length);
    oc_entry *entry = oc_map_put(trial, name.start, name.length, NULL);
    if (known)
      entry->number = known->number;
    else if (unknown && unknown != entry)
      return NULL;
    else
      unknown = entry;
  }
  return unknown;
}

/* The sign of the formula's value less `value`. NaN where it has none, as when it overflows. */
static double excess(const oc_map *trial, const char *formula, int64_t value) {
  return oc_number_compare(oc_evaluate_formula(formula, trial), oc_number_whole(value)).real;
}

bool oc_solve_for_dim(oc_map *sizes, const char *formula, int64_t value) {
  oc_map trial = {.arena = sizes->arena};
  oc_entry *unknown = only_unknown(&trial, sizes, formula);
  if (!unknown) return false;

  int64_t low = 0;
  int64_t high = LARGEST_SOLUTION;
  if (strcmp(formula, unknown->key) == 0) low = high = value;
  while (low < high) {
    unknown->number = low + (high - low) / 2;
    if (excess(&trial, formula, value) < 0)
      low = unknown->number + 1;
    else
      high = unknown->number;
  }
  if (low == INT64_MAX) return false;
  unknown->number = low + 1;
  if (excess(&trial, formula, value) == 0) return false; /* as floor(n/2) has two solutions */
  unknown->number = low;
  if (excess(&trial, formula, value) != 0) return false;
  oc_map_put(sizes, unknown->key, unknown->size, NULL)->number = low;
  return true;
}
