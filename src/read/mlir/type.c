#include "read/mlir/type.h"

#include "read/common/bytes.h"
#include "read/mlir/alias.h"
#include "read/mlir/dialect.h"
#include "read/mlir/text.h"

#include <string.h>

/* The spellings that the rules in oc_mlir_dtype() miss. */
static const struct {
  const char *name;
  oc_dtype dtype;
} odd_names[] = {
    {"i1", OC_BOOL},
    {"index", OC_INT64},
    {"i2", OC_INT2},
    {"ui2", OC_UINT2},
    {"f6E2M3FN", OC_FLOAT6E2M3},
    {"f6E3M2FN", OC_FLOAT6E3M2},
    {"f8E8M0FNU", OC_FLOAT8E8M0},
    {"f8E3M4", OC_FLOAT8},
    {"f8E4M3", OC_FLOAT8},
};

oc_dtype oc_mlir_dtype(const oc_mlir *in, const char *name) {
  if (oc_has_prefix(name, "si")) name++;
  for (size_t i = 0; i < OC_COUNT(odd_names); i++)
    if (strcmp(name, odd_names[i].name) == 0) return odd_names[i].dtype;
  if (oc_has_prefix(name, "ui") && oc_mlir_is_digit(name[2]))
    name = oc_format(in->scratch, "u%s", name + 2);
  else if (oc_has_prefix(name, "f8E") || oc_has_prefix(name, "f4E"))
    name = oc_format(in->scratch, "float%s", name + 1);
  oc_dtype dtype = OC_UNKNOWN;
  oc_dtype_parse(&dtype, name);
  return dtype;
}

const oc_tensor *oc_mlir_scalar(const oc_mlir *in, oc_dtype dtype) {
  return oc_tensor_intern(oc_mlir_pool(in), &(oc_tensor){.dtype = dtype});
}

/* Not oc_mlir_number(): the dims 0x3 are no hexadecimal number. */
static int64_t read_dim(oc_mlir *in) {
  if (oc_mlir_accept(in, "?")) return OC_UNKNOWN_DIM;
  const char *start = in->at;
  int64_t dim = 0;
  for (; in->at < in->end && oc_mlir_is_digit(*in->at); in->at++)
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
  while (oc_mlir_peek(in) == '?' || oc_mlir_is_digit(oc_mlir_peek(in))) {
    if (rank == OC_MAX_RANK) oc_mlir_fail(in, in->at, "more dims than the limit of %d", rank);
    dims[rank++] = read_dim(in);
    if (!oc_mlir_accept(in, "x")) break;
  }
  return (oc_tensor){.rank = rank, .dims = oc_copy(in->scratch, dims, (size_t)rank, sizeof *dims)};
}

/* An encoding after the element type, such as a sparse layout, is passed over. */
static oc_tensor tensor_type(oc_mlir *in) {
  oc_mlir_peek(in);
  const char *opening = in->at;
  oc_mlir_expect(in, "<");
  oc_tensor shape = oc_mlir_shape(in);
  oc_tensor tensor = *oc_mlir_type(in);
  tensor.rank = shape.rank;
  tensor.dims = shape.dims;
  tensor.absent = false;
  if (oc_mlir_peek(in) == ',') {
    in->at = opening;
    oc_mlir_skip_group(in);
  } else {
    oc_mlir_expect(in, ">");
  }
  return tensor;
}

static oc_tensor complex_type(oc_mlir *in) {
  oc_mlir_expect(in, "<");
  oc_dtype part = oc_mlir_type(in)->dtype;
  oc_mlir_expect(in, ">");
  return (oc_tensor){.dtype = part == OC_FLOAT64 ? OC_COMPLEX128 : OC_COMPLEX64};
}

oc_tensor oc_mlir_handle(oc_mlir *in, oc_dtype dtype) {
  oc_mlir_types held = {0};
  if (oc_mlir_touches(in, '<')) {
    in->at++;
    while (oc_mlir_more(in, held.count, ">")) oc_mlir_add_type(in, &held);
  }
  return (oc_tensor){.dtype = dtype, .held = held.items, .held_count = (uint32_t)held.count};
}

static oc_tensor opaque_type(oc_mlir *in, oc_dtype dtype) {
  if (oc_mlir_touches(in, '<')) oc_mlir_skip_group(in);
  return (oc_tensor){.dtype = dtype};
}

/* `!alias` or `!dialect.mnemonic<...>` */
static oc_tensor named_type(oc_mlir *in, const char *start, const char *name) {
  const char *mnemonic = oc_mlir_mnemonic(name);
  bool is_alias = !*mnemonic && !oc_mlir_touches(in, '<');
  if (is_alias) return *(const oc_tensor *)oc_mlir_use_alias(in, start, name);
  const oc_mlir_dialect *dialect = oc_mlir_dialect_of(in, name + 1);
  if (*mnemonic && dialect->read_type) return dialect->read_type(in, mnemonic);
  return opaque_type(in, OC_UNKNOWN);
}

static oc_tensor draft_type(oc_mlir *in) {
  char first = oc_mlir_peek(in);
  if (first == '(') {
    oc_mlir_signature(in, &(oc_mlir_types){0});
    return (oc_tensor){0};
  }
  if (first != '!' && !oc_mlir_starts_word(first)) oc_mlir_unexpected(in, "a type");
  const char *start = in->at;
  const char *name = oc_mlir_word(in);
  if (first == '!') return named_type(in, start, name);
  if (strcmp(name, "tensor") == 0) return tensor_type(in);
  if (strcmp(name, "complex") == 0) return complex_type(in);
  if (strcmp(name, "tuple") == 0) return oc_mlir_handle(in, OC_SEQUENCE);
  return opaque_type(in, oc_mlir_dtype(in, name));
}

const oc_tensor *oc_mlir_type(oc_mlir *in) {
  oc_mlir_nest(in);
  oc_tensor draft = draft_type(in);
  in->depth--;
  return oc_tensor_intern(oc_mlir_pool(in), &draft);
}

void oc_mlir_add_type(oc_mlir *in, oc_mlir_types *types) {
  const oc_tensor *type = oc_mlir_type(in);
  *OC_PUSH(in->scratch, *types) = type;
}

void oc_mlir_result_types(oc_mlir *in, oc_mlir_types *results) {
  if (!oc_mlir_accept(in, "(")) {
    oc_mlir_add_type(in, results);
    return;
  }
  for (size_t i = 0; oc_mlir_more(in, i, ")"); i++) oc_mlir_add_type(in, results);
}

void oc_mlir_signature(oc_mlir *in, oc_mlir_types *results) {
  oc_mlir_expect(in, "(");
  for (size_t i = 0; oc_mlir_more(in, i, ")"); i++) oc_mlir_type(in);
  oc_mlir_expect(in, "->");
  oc_mlir_result_types(in, results);
}
