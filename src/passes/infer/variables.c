#include "passes/infer/variables.h"

static size_t place_of(int64_t variable) { return (size_t)(-2 - variable); }
static int64_t variable_at(size_t place) { return -2 - (int64_t)place; }

int64_t oc_new_variable(oc_variables *variables) {
  int64_t variable = variable_at(variables->equals.count);
  *OC_PUSH(variables->pool->arena, variables->equals) = variable;
  return variable;
}

void oc_new_own_variables(oc_variables *variables, size_t count) {
  variables->first_own = variables->equals.count;
  for (size_t i = 0; i < count; i++) oc_new_variable(variables);
}

static int64_t best_known(const oc_variables *variables, int64_t dim) {
  int64_t *equals = variables->equals.items;
  if (dim <= OC_OWN_VARIABLE)
    dim = variable_at(variables->first_own + (size_t)(OC_OWN_VARIABLE - dim));
  while (dim < OC_UNKNOWN_DIM && equals[place_of(dim)] != dim) {
    int64_t *link = &equals[place_of(dim)];
    if (*link < 0) *link = equals[place_of(*link)]; /* halves the path for the next time */
    dim = *link;
  }
  return dim;
}

bool oc_equate(oc_variables *variables, int64_t a, int64_t b) {
  a = best_known(variables, a);
  b = best_known(variables, b);
  if (a == b) return true;
  if (a >= 0 && b >= 0) return false;
  /* The larger is a size or the earlier variable, and the other comes to stand for it. */
  if (a < b)
    variables->equals.items[place_of(a)] = b;
  else
    variables->equals.items[place_of(b)] = a;
  variables->learnt = true;
  return true;
}

static int64_t resolve_dim(void *variables, int64_t dim) {
  return dim == OC_UNKNOWN_DIM ? oc_new_variable(variables) : best_known(variables, dim);
}

static int64_t conclude_dim(void *variables, int64_t dim) {
  dim = best_known(variables, dim);
  return dim < 0 ? OC_UNKNOWN_DIM : dim;
}

static const oc_tensor *change(oc_variables *variables, const oc_tensor *tensor,
                               int64_t (*change_dim)(void *, int64_t)) {
  const oc_tensor *changed = oc_tensor_map_dims(variables->pool, tensor, change_dim, variables);
  if (changed == tensor || !changed->assumed || !variables->learnt) return changed;
  return oc_tensor_assume(variables->pool, changed, changed->assumed);
}

const oc_tensor *oc_resolve(oc_variables *variables, const oc_tensor *tensor) {
  return change(variables, tensor, resolve_dim);
}

const oc_tensor *oc_conclude(oc_variables *variables, const oc_tensor *tensor) {
  return change(variables, tensor, conclude_dim);
}

static int64_t inner_dim(void *context, int64_t dim) {
  enum { MOST_PASSED = 256 }; /* the search is linear; further variables go in unnamed */
  oc_renaming *renaming = context;
  if (dim == OC_UNKNOWN_DIM) return dim;
  for (size_t i = 0; i < renaming->outer.count; i++)
    if (renaming->outer.items[i] == dim) return variable_at(i);
  if (renaming->outer.count == MOST_PASSED) return OC_UNKNOWN_DIM;
  *OC_PUSH(renaming->pool->arena, renaming->outer) = dim;
  return variable_at(renaming->outer.count - 1);
}

static int64_t outer_dim(void *context, int64_t dim) {
  const oc_renaming *renaming = context;
  bool passed = dim != OC_UNKNOWN_DIM && place_of(dim) < renaming->outer.count;
  return passed ? renaming->outer.items[place_of(dim)] : OC_UNKNOWN_DIM;
}

const oc_tensor *oc_rename_inwards(oc_renaming *renaming, const oc_tensor *tensor) {
  return oc_tensor_map_dims(renaming->pool, tensor, inner_dim, renaming);
}

const oc_tensor *oc_rename_outwards(oc_renaming *renaming, const oc_tensor *tensor) {
  return oc_tensor_map_dims(renaming->pool, tensor, outer_dim, renaming);
}
