#include "read/mlir/type.h"

#include "read/mlir/alias.h"
#include "read/mlir/attr.h"
#include "read/mlir/text.h"

#include <string.h>

static bool is_next(const oc_mlir *in, char c) { return in->at < in->end && *in->at == c; }

/* Not oc_mlir_number(): the dims 0x3 are no hexadecimal number. */
static int64_t read_dim(oc_mlir *in) {
  if (oc_mlir_accept(in, "?")) return OC_UNKNOWN_DIM;
  const char *start = in->at;
  int64_t dim = 0;
  for (; in->at < in->end && *in->at >= '0' && *in->at <= '9'; in->at++)
    if (__builtin_mul_overflow(dim, 10, &dim) || __builtin_add_overflow(dim, *in->at - '0', &dim))
      oc_mlir_fail(in, start, "this dim does not fit 64 bits");
  return dim;
}

oc_tensor oc_mlir_shape(oc_mlir *in) {
  if (oc_mlir_accept(in, "*")) {
    oc_mlir_accept(in, "x");
    return (oc_tensor){.rank = OC_UNKNOWN_RANK};
  }
  int64_t dims[OC_MAX_RANK];
  int rank = 0;
  for (char c = oc_mlir_peek(in); c == '?' || (c >= '0' && c <= '9'); c = oc_mlir_peek(in)) {
    if (rank == OC_MAX_RANK) oc_mlir_fail(in, in->at, "more dims than the limit of %d", rank);
    dims[rank++] = read_dim(in);
    if (!oc_mlir_accept(in, "x")) break;
  }
  return (oc_tensor){.rank = rank, .dims = oc_copy(in->scratch, dims, (size_t)rank, sizeof *dims)};
}

static oc_dtype dtype_named(oc_mlir *in, const char *name) {
  if (strcmp(name, "i1") == 0) return OC_BOOL;
  if (strcmp(name, "index") == 0) return OC_INT64;
  if (strncmp(name, "ui", 2) == 0 && name[2] != 'n') name = oc_format(in->scratch, "u%s", name + 2);
  if (strncmp(name, "si", 2) == 0) name++;
  if (strncmp(name, "f8E", 3) == 0 || strncmp(name, "f4E", 3) == 0)
    name = oc_format(in->scratch, "float%s", name + 1);
  oc_dtype dtype = OC_UNKNOWN;
  oc_dtype_parse(&dtype, name);
  return dtype;
}

static oc_tensor tensor_type(oc_mlir *in) {
  oc_mlir_expect(in, "<");
  oc_tensor shape = oc_mlir_shape(in), tensor = *oc_mlir_type(in);
  tensor.rank = shape.rank;
  tensor.dims = shape.dims;
  tensor.absent = false;
  if (oc_mlir_accept(in, ",")) oc_mlir_attr(in); /* its encoding */
  oc_mlir_expect(in, ">");
  return tensor;
}

static oc_tensor complex_type(oc_mlir *in) {
  oc_mlir_expect(in, "<");
  oc_dtype part = oc_mlir_type(in)->dtype;
  oc_mlir_expect(in, ">");
  return (oc_tensor){.dtype = part == OC_FLOAT64 ? OC_COMPLEX128 : OC_COMPLEX64};
}

/* A string, a quantized integer, a reference, or a handle with what it holds. */
static oc_tensor tensorflow_type(oc_mlir *in, const char *name) {
  oc_dtype dtype = dtype_named(in, name);
  oc_mlir_types held = {0};
  if (is_next(in, '<')) {
    in->at++;
    while (oc_mlir_more(in, held.count, ">")) {
      const oc_tensor *type = oc_mlir_type(in);
      *OC_PUSH(in->scratch, held) = type;
    }
  }
  return (oc_tensor){.dtype = dtype, .held = held.items, .held_count = (uint32_t)held.count};
}

/* Of another dialect's types only a quantized one has a dtype: the one that it is stored in. */
static oc_tensor other_type(oc_mlir *in, const char *name) {
  oc_dtype dtype = dtype_named(in, name);
  if (!is_next(in, '<')) return (oc_tensor){.dtype = dtype};
  if (strncmp(name, "!quant.", strlen("!quant.")) == 0) {
    oc_mlir inside = *in;
    inside.at++;
    dtype = dtype_named(in, oc_mlir_word(&inside));
  }
  oc_mlir_skip_group(in);
  return (oc_tensor){.dtype = dtype};
}

static oc_tensor draft_type(oc_mlir *in) {
  if (oc_mlir_peek(in) == '(') {
    oc_mlir_signature(in, &(oc_mlir_types){0});
    return (oc_tensor){0};
  }
  const char *start = in->at, *name = oc_mlir_word(in), *dot = strchr(name, '.');
  if (!*name || strchr("%^#", *name)) {
    in->at = start;
    oc_mlir_unexpected(in, "a type");
  }
  if (strcmp(name, "tensor") == 0) return tensor_type(in);
  if (strcmp(name, "complex") == 0) return complex_type(in);
  if (strncmp(name, "!tf_executor.", strlen("!tf_executor.")) == 0)
    return (oc_tensor){.absent = true};
  if (strncmp(name, "!tf_type.", strlen("!tf_type.")) == 0 ||
      strncmp(name, "!tf.", strlen("!tf.")) == 0)
    return tensorflow_type(in, dot + 1);
  if (*name != '!' || dot || is_next(in, '<')) return other_type(in, name);
  return *(const oc_tensor *)oc_mlir_use_alias(in, start, name);
}

const oc_tensor *oc_mlir_type(oc_mlir *in) {
  oc_mlir_nest(in);
  oc_tensor draft = draft_type(in);
  in->depth--;
  return oc_tensor_intern(&in->program->pool, &draft);
}

void oc_mlir_signature(oc_mlir *in, oc_mlir_types *results) {
  oc_mlir_expect(in, "(");
  for (size_t i = 0; oc_mlir_more(in, i, ")"); i++) oc_mlir_type(in);
  oc_mlir_expect(in, "->");
  bool listed = oc_mlir_accept(in, "(");
  for (size_t i = 0; listed ? oc_mlir_more(in, i, ")") : i == 0; i++) {
    const oc_tensor *type = oc_mlir_type(in);
    *OC_PUSH(in->scratch, *results) = type;
  }
}
