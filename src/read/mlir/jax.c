#include "read/mlir/jax.h"

#include "read/common/attrs.h"
#include "read/common/bytes.h"

#include <string.h>

/* A transformation wraps the name of the scope that follows it, as in "jvp(Model)". */
static const char *const transformations[] = {"jvp(", "transpose(", "vmap(", "pmap(", "remat("};

/* The parts of a path that name no module. One that ends in a star stands for any with its start.
 */
static const struct {
  const char *after; /* NULL, or the part that must come before it */
  const char *part;
} machinery[] = {
    {NULL, "jit(*"},     {NULL, "pjit(*"},      {NULL, "while"},
    {"while", "body"},   {"while", "cond"},     {"while", "body_pred"},
    {NULL, "cond"},      {"cond", "branch_*"},  {NULL, "checkpoint"},
    {NULL, "shard_map"}, {NULL, "closed_call"}, {NULL, "rematted_computation"},
};

static bool matches(const char *part, const char *pattern) {
  size_t length = strcspn(pattern, "*");
  return strncmp(part, pattern, length) == 0 && (pattern[length] || !part[length]);
}

static bool is_machinery(const char *previous, const char *part) {
  if (strstr(part, "->")) return true; /* an einsum's equation */
  for (size_t i = 0; i < OC_COUNT(machinery); i++) {
    const char *after = machinery[i].after;
    if (matches(part, machinery[i].part) && (!after || strcmp(previous, after) == 0)) return true;
  }
  return false;
}

static char *after_transformations(char *part) {
  for (size_t i = 0; i < OC_COUNT(transformations);) {
    if (oc_has_prefix(part, transformations[i])) {
      part += strlen(transformations[i]);
      i = 0;
    } else {
      i++;
    }
  }
  return part;
}

/* Ends the part at the first bracket that closes something outside it. */
static void cut_closing_brackets(char *part) {
  for (size_t open = 0; *part; part++) {
    if (*part == '(') open++;
    if (*part != ')') continue;
    if (open == 0) {
      *part = '\0';
      return;
    }
    open--;
  }
}

const char *oc_jax_scope(const oc_mlir *in, const char *path) {
  char *rest = oc_copy_text(in->scratch, path, strlen(path));
  char *scope = OC_NEW(in->scratch, char, strlen(path) + 1);
  char *end = scope;
  const char *previous = "";
  for (char *part = strtok_r(rest, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
    part = after_transformations(part);
    cut_closing_brackets(part);
    if (*part && !is_machinery(previous, part)) {
      if (end > scope) *end++ = '/';
      end = stpcpy(end, part);
    }
    previous = part;
  }
  return *scope ? oc_intern_string(oc_mlir_pool(in), scope) : NULL;
}

#define SHAPES_START "polymorphic shapes specifications: "
#define SHAPE_START ".shape = ("

/* "args[0].shape = (2*batch, 64),args[2].shape = (batch,)", or NULL. */
static const char *symbolic_shapes(const oc_graph *main) {
  for (size_t i = 0; i < main->nodes.count; i++) {
    const char *message = oc_attr_text(main->nodes.items[i].attrs, "error_message");
    const char *shapes = message ? strstr(message, SHAPES_START) : NULL;
    if (shapes) return shapes;
  }
  return NULL;
}

/* The length of a dim's text, which may hold brackets and commas: "max(a, b)". */
static size_t dim_length(const char *dim) {
  size_t length = 0;
  for (size_t open = 0; dim[length]; length++) {
    char c = dim[length];
    if (open == 0 && (c == ',' || c == ')')) break;
    open += c == '(';
    open -= c == ')';
  }
  return length;
}

/* The names of the tensor's unknown dims; NULL if the shape's text has another rank. */
static const char *const *dim_names(const oc_mlir *in, const oc_tensor *tensor, const char *shape) {
  const char **names = OC_NEW(&in->program->arena, const char *, (size_t)tensor->rank);
  for (int i = 0; i < tensor->rank; i++) {
    size_t length = dim_length(shape);
    if (length == 0 || length > OC_MAX_NAME) return NULL;
    if (tensor->dims[i] < 0) names[i] = oc_intern(oc_mlir_pool(in), shape, length);
    shape += length;
    shape += strspn(shape, ", ");
  }
  return *shape == ')' ? names : NULL;
}

/* The message lists the arguments that have a symbolic dim, in their order. */
void oc_jax_name_dims(const oc_mlir *in, oc_graph *main) {
  const char *shapes = symbolic_shapes(main);
  for (size_t i = 0; shapes && i < main->inputs.count; i++) {
    oc_node *input = &main->nodes.items[main->inputs.items[i]];
    oc_declared declared = *input->declared;
    if (declared.tensor->known || declared.tensor->rank == OC_UNKNOWN_RANK) continue;
    shapes = strstr(shapes, SHAPE_START);
    if (!shapes) return;
    shapes += strlen(SHAPE_START);
    declared.dim_names = dim_names(in, declared.tensor, shapes);
    input->declared = oc_copy(&in->program->arena, &declared, 1, sizeof declared);
  }
}
