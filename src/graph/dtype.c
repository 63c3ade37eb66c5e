#include "graph/dtype.h"

#include <assert.h>
#include <string.h>

enum { TENSORFLOW_REFERENCE_OFFSET = 100 };

/* A string's length is data; it counts as the 8 bytes of a pointer to it. */
static const oc_dtype_info dtypes[] = {
    [OC_UNKNOWN] = {"unknown", 0, false, OC_UNKNOWN, 0, 0},
    [OC_BOOL] = {"bool", 8, true, OC_INT8, 9, 10},
    [OC_INT2] = {"int2", 2, true, OC_INT4, 26, 32},
    [OC_UINT2] = {"uint2", 2, true, OC_INT4, 25, 31},
    [OC_INT4] = {"int4", 4, true, OC_INT4, 22, 29},
    [OC_UINT4] = {"uint4", 4, true, OC_INT4, 21, 30},
    [OC_INT8] = {"int8", 8, true, OC_INT8, 3, 6},
    [OC_UINT8] = {"uint8", 8, true, OC_INT8, 2, 4},
    [OC_INT16] = {"int16", 16, true, OC_INT16, 5, 5},
    [OC_UINT16] = {"uint16", 16, true, OC_INT16, 4, 17},
    [OC_INT32] = {"int32", 32, true, OC_INT32, 6, 3},
    [OC_UINT32] = {"uint32", 32, true, OC_INT32, 12, 22},
    [OC_INT64] = {"int64", 64, true, OC_INT64, 7, 9},
    [OC_UINT64] = {"uint64", 64, true, OC_INT64, 13, 23},
    [OC_QINT8] = {"qint8", 8, true, OC_INT8, 0, 11},
    [OC_QUINT8] = {"quint8", 8, true, OC_INT8, 0, 12},
    [OC_QINT16] = {"qint16", 16, true, OC_INT16, 0, 15},
    [OC_QUINT16] = {"quint16", 16, true, OC_INT16, 0, 16},
    [OC_QINT32] = {"qint32", 32, true, OC_INT32, 0, 13},
    [OC_FLOAT4] = {"float4", 4, false, OC_FLOAT4, 0, 0},
    [OC_FLOAT4E2M1] = {"float4e2m1", 4, false, OC_FLOAT4, 23, 33},
    [OC_FLOAT6E2M3] = {"float6e2m3", 6, false, OC_FLOAT8, 27, 0},
    [OC_FLOAT6E3M2] = {"float6e3m2", 6, false, OC_FLOAT8, 28, 0},
    [OC_FLOAT8] = {"float8", 8, false, OC_FLOAT8, 0, 0},
    [OC_FLOAT8E4M3FN] = {"float8e4m3fn", 8, false, OC_FLOAT8, 17, 25},
    [OC_FLOAT8E4M3FNUZ] = {"float8e4m3fnuz", 8, false, OC_FLOAT8, 18, 26},
    [OC_FLOAT8E4M3B11FNUZ] = {"float8e4m3b11fnuz", 8, false, OC_FLOAT8, 0, 27},
    [OC_FLOAT8E5M2] = {"float8e5m2", 8, false, OC_FLOAT8, 19, 24},
    [OC_FLOAT8E5M2FNUZ] = {"float8e5m2fnuz", 8, false, OC_FLOAT8, 20, 28},
    [OC_FLOAT8E8M0] = {"float8e8m0", 8, false, OC_FLOAT8, 24, 0},
    [OC_FLOAT16] = {"float16", 16, false, OC_FLOAT16, 10, 19},
    [OC_BFLOAT16] = {"bfloat16", 16, false, OC_BFLOAT16, 16, 14},
    [OC_TF32] = {"tf32", 32, false, OC_FLOAT32, 0, 0},
    [OC_FLOAT32] = {"float32", 32, false, OC_FLOAT32, 1, 1},
    [OC_FLOAT64] = {"float64", 64, false, OC_FLOAT64, 11, 2},
    [OC_COMPLEX64] = {"complex64", 64, false, OC_FLOAT32, 14, 8},
    [OC_COMPLEX128] = {"complex128", 128, false, OC_FLOAT64, 15, 18},
    [OC_STRING] = {"string", 64, false, OC_STRING, 8, 7},
    [OC_RESOURCE] = {"resource", 0, true, OC_RESOURCE, 0, 20},
    [OC_VARIANT] = {"variant", 0, true, OC_VARIANT, 0, 21},
    [OC_SEQUENCE] = {"sequence", 0, true, OC_SEQUENCE, 0, 0},
    [OC_OPTIONAL] = {"optional", 0, true, OC_OPTIONAL, 0, 0},
    [OC_MAP] = {"map", 0, false, OC_MAP, 0, 0},
};
static_assert(OC_COUNT(dtypes) == OC_DTYPE_COUNT, "a dtype has no row");

static const struct {
  const char *name;
  oc_dtype dtype;
} aliases[] = {
    {"float", OC_FLOAT32},
    {"double", OC_FLOAT64},
    {"half", OC_FLOAT16},
    {"invalid", OC_UNKNOWN},
    {"undefined", OC_UNKNOWN},
    {"f16", OC_FLOAT16},
    {"bf16", OC_BFLOAT16},
    {"f32", OC_FLOAT32},
    {"f64", OC_FLOAT64},
    {"fp16", OC_FLOAT16},
    {"fp32", OC_FLOAT32},
    {"fp64", OC_FLOAT64},
    {"i4", OC_INT4},
    {"i8", OC_INT8},
    {"i16", OC_INT16},
    {"i32", OC_INT32},
    {"i64", OC_INT64},
    {"u4", OC_UINT4},
    {"u8", OC_UINT8},
    {"u16", OC_UINT16},
    {"u32", OC_UINT32},
    {"u64", OC_UINT64},
    {"c64", OC_COMPLEX64},
    {"c128", OC_COMPLEX128},
    {"float4e2m1fn", OC_FLOAT4E2M1},
};

const oc_dtype_info *oc_dtype_about(oc_dtype dtype) { return &dtypes[dtype]; }

/* "DT_FLOAT8_E5M2_REF" becomes "float8e5m2". */
static const char *simplify(char *buffer, size_t size, const char *name) {
  size_t length = 0;
  for (; *name && length + 1 < size; name++)
    if (*name != '_')
      buffer[length++] = (char)(*name >= 'A' && *name <= 'Z' ? *name | 0x20 : *name);
  buffer[length] = '\0';
  if (length > 3 && strcmp(buffer + length - 3, "ref") == 0) buffer[length - 3] = '\0';
  return strncmp(buffer, "dt", 2) == 0 ? buffer + 2 : buffer;
}

bool oc_dtype_parse(oc_dtype *out, const char *name) {
  char buffer[32] = "";
  const char *plain = simplify(buffer, sizeof buffer, name);
  for (int i = OC_DTYPE_COUNT - 1; i >= 0; i--)
    if (plain[0] == dtypes[i].name[0] && strcmp(plain, dtypes[i].name) == 0) {
      *out = (oc_dtype)i;
      return true;
    }
  for (size_t i = 0; i < OC_COUNT(aliases); i++)
    if (strcmp(plain, aliases[i].name) == 0) {
      *out = aliases[i].dtype;
      return true;
    }
  return false;
}

oc_dtype oc_dtype_from_number(opcost_dialect dialect, int64_t number) {
  if (dialect == OPCOST_TENSORFLOW && number > TENSORFLOW_REFERENCE_OFFSET)
    number -= TENSORFLOW_REFERENCE_OFFSET;
  for (int i = 0; i < OC_DTYPE_COUNT; i++)
    if (number == (dialect == OPCOST_ONNX ? dtypes[i].onnx : dtypes[i].tensorflow))
      return (oc_dtype)i;
  return OC_UNKNOWN;
}
