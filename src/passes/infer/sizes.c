#include "passes/infer/sizes.h"

#include <string.h>

#include "passes/dim_formulas.h"
#include "passes/formula/equations.h"
#include "passes/formula/evaluate.h"

const char *oc_dim_name(const oc_declared *declared, int axis) {
  if (!declared || !declared->tensor || !declared->dim_names) return NULL;
  return axis < declared->tensor->rank ? declared->dim_names[axis] : NULL;
}

static void note_size(oc_inference *inference, const char *name, int64_t size) {
  bool added = false;
  oc_entry *entry = oc_map_put(&inference->sizes, name, strlen(name), &added);
  if (added)
    entry->number = size;
  else if (entry->number != size)
    inference->contradicted = true;
}

/* An input's shape binds the dims that the input names. */
static void note_input(oc_inference *inference, const oc_input_binding *input) {
  const oc_graph *main = inference->bindings->program->main;
  const oc_declared *declared = main->nodes.items[input->node].declared;
  if (!declared || !declared->tensor) return;
  for (int axis = 0; axis < input->rank && axis < declared->tensor->rank; axis++) {
    const char *name = oc_dim_name(declared, axis);
    int64_t given = input->dims[axis];
    int64_t fixed = declared->tensor->dims[axis];
    if (name && given >= 0) note_size(inference, name, given);
    if (fixed >= 0 && fixed != given) inference->contradicted = true;
  }
}

/* Some converters label dims with numbers, which are not their sizes. */
static bool is_numeral(const char *name) { return strspn(name, "0123456789") == strlen(name); }

/* An input's dim that is not bound, and whose name is a formula of those that are. */
static void derive_size(oc_inference *inference, const char *name) {
  if (oc_map_find(&inference->sizes, name, strlen(name)) || is_numeral(name)) return;
  int64_t size = 0;
  if (oc_evaluate_dim(&size, name, &inference->sizes)) note_size(inference, name, size);
}

/* The other way round: a size of 14 for the dim "2*b" says that b is 7. */
static void solve_formula(oc_inference *inference, const char *name) {
  const oc_entry *size = oc_map_find(&inference->sizes, name, strlen(name));
  if (size) oc_solve_for_dim(&inference->sizes, name, size->number);
}

void oc_bind_sizes(oc_inference *inference) {
  const oc_map *dims = &inference->bindings->dims;
  const oc_map *inputs = &inference->bindings->inputs;
  for (size_t i = 0; i < dims->entries.count; i++) {
    const oc_entry *dim = dims->entries.items[i];
    if (dim->number >= 0) note_size(inference, dim->key, dim->number);
  }
  for (size_t i = 0; i < inputs->entries.count; i++) {
    const oc_input_binding *input = inputs->entries.items[i]->pointer;
    if (input) note_input(inference, input);
  }
  for (size_t i = 0; i < dims->entries.count; i++)
    solve_formula(inference, dims->entries.items[i]->key);
  oc_apply_dim_formulas(&inference->sizes, inference->bindings);
  oc_check_dim_formulas(&inference->sizes, inference->bindings);
  for (size_t i = 0; i < dims->entries.count; i++)
    derive_size(inference, dims->entries.items[i]->key);
}
