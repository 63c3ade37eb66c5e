#include "read/mlir/dense.h"

#include "read/common/bytes.h"
#include "read/common/values.h"
#include "read/mlir/text.h"

#include <stdlib.h>
#include <string.h>

oc_element oc_mlir_element(oc_mlir *in, oc_dtype dtype) {
  if (oc_mlir_accept_word(in, "true")) return oc_integer_element(1);
  if (oc_mlir_accept_word(in, "false")) return oc_integer_element(0);
  bool hexadecimal = false;
  const char *start = in->at;
  oc_element number = oc_mlir_number(in, &hexadecimal);
  if (number.kind == OC_REAL && oc_dtype_about(dtype)->integer)
    oc_mlir_fail(in, start, "an integer expected in a constant of %s", oc_dtype_about(dtype)->name);
  if (number.kind == OC_REAL && dtype == OC_FLOAT32) number.real = (float)number.real;
  if (number.kind == OC_REAL || !oc_dtype_about(dtype)->bits) return number;
  if (hexadecimal || oc_dtype_about(dtype)->integer)
    return oc_element_from_bits(dtype, (uint64_t)number.integer);
  return oc_real_element((double)number.integer);
}

/* This and read_raw() give `count` elements, or one that stands for them all and sets *single, or
 * else NULL. */
static oc_element *read_listed(oc_mlir *in, oc_dtype dtype, size_t count, bool *single) {
  OC_LIST(oc_element) list = {0};
  while (!oc_mlir_accept(in, ">") && list.count <= count + 1) {
    if (oc_mlir_accept(in, "[") || oc_mlir_accept(in, "]") || oc_mlir_accept(in, ",")) continue;
    *OC_PUSH(in->scratch, list) = oc_mlir_element(in, dtype);
  }
  *single = list.count == 1;
  return *single || list.count == count ? list.items : NULL;
}

static oc_bytes_view read_hexadecimal(oc_mlir *in) {
  const char *start = in->at;
  const char *digits = oc_after_prefix(oc_mlir_string(in, NULL), "0x");
  if (!digits || digits[strspn(digits, "0123456789abcdefABCDEF")])
    oc_mlir_fail(in, start, "hexadecimal digits after 0x expected");
  size_t size = strlen(digits) / 2;
  uint8_t *bytes = OC_NEW(in->scratch, uint8_t, size);
  for (size_t i = 0; i < size; i++) {
    const char pair[] = {digits[2 * i], digits[2 * i + 1], '\0'};
    bytes[i] = (uint8_t)strtol(pair, NULL, 16);
  }
  return (oc_bytes_view){bytes, size};
}

/* Booleans may be packed eight to a byte; any other element takes whole bytes. */
static oc_element *read_raw(oc_mlir *in, oc_dtype dtype, size_t count, bool *single) {
  oc_bytes_view bytes = read_hexadecimal(in);
  int width = (oc_dtype_about(dtype)->bits + 7) / 8 * 8;
  oc_element *value = oc_elements_from_bytes(in->scratch, dtype, width, count, bytes);
  if (!value && dtype == OC_BOOL) {
    value = oc_elements_from_bytes(in->scratch, OC_UINT8, 1, count, bytes);
    for (size_t i = 0; value && i < count; i++) value[i].integer &= 1;
  }
  *single = !value;
  return value ? value : oc_elements_from_bytes(in->scratch, dtype, width, 1, bytes);
}

const oc_tensor *oc_mlir_dense(const oc_mlir *in, const char *at, const oc_tensor *type) {
  size_t count = 0;
  if (!oc_keeps_value(&count, type)) return type;
  oc_mlir there = oc_mlir_at(in, at);
  oc_mlir_expect(&there, "<");
  bool single = false;
  const oc_element *given = NULL;
  if (oc_mlir_peek(&there) == '"')
    given = read_raw(&there, type->dtype, count, &single);
  else
    given = read_listed(&there, type->dtype, count, &single);
  if (!given && count)
    oc_mlir_fail(in, at, "the number of elements does not suit %s", oc_tensor_to_text(type).text);
  oc_element *value = OC_NEW(in->scratch, oc_element, count);
  for (size_t i = 0; i < count; i++) value[i] = given[single ? 0 : i];
  oc_tensor draft = *type;
  draft.value = value;
  draft.value_count = (uint32_t)count;
  return oc_tensor_intern(oc_mlir_pool(in), &draft);
}

bool oc_mlir_is_splat(const oc_mlir *in, const char *at) {
  enum { MOST_BYTES_BEFORE_VALUE = 200 };
  oc_mlir ahead = oc_mlir_at(in, at);
  if (ahead.end - at > MOST_BYTES_BEFORE_VALUE) ahead.end = at + MOST_BYTES_BEFORE_VALUE;
  while (oc_mlir_peek(&ahead) && !oc_mlir_accept(&ahead, "dense")) ahead.at++;
  if (!oc_mlir_accept(&ahead, "<")) return false;
  char first = oc_mlir_peek(&ahead);
  return oc_mlir_starts_number(first) || oc_mlir_starts_word(first);
}
