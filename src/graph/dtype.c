#include "graph/dtype.h"

#include <assert.h>
#include <string.h>

/* A string's length is data; it counts as the 8 bytes of a pointer to it. */
static const oc_dtype_info dtypes[] = {
    [OC_UNKNOWN] = {"unknown", 0, false, OC_UNKNOWN},
    [OC_BOOL] = {"bool", 8, true, OC_INT8},
    [OC_INT2] = {"int2", 2, true, OC_INT4},
    [OC_UINT2] = {"uint2", 2, true, OC_INT4},
    [OC_INT4] = {"int4", 4, true, OC_INT4},
    [OC_UINT4] = {"uint4", 4, true, OC_INT4},
    [OC_INT8] = {"int8", 8, true, OC_INT8},
    [OC_UINT8] = {"uint8", 8, true, OC_INT8},
    [OC_INT16] = {"int16", 16, true, OC_INT16},
    [OC_UINT16] = {"uint16", 16, true, OC_INT16},
    [OC_INT32] = {"int32", 32, true, OC_INT32},
    [OC_UINT32] = {"uint32", 32, true, OC_INT32},
    [OC_INT64] = {"int64", 64, true, OC_INT64},
    [OC_UINT64] = {"uint64", 64, true, OC_INT64},
    [OC_QINT8] = {"qint8", 8, true, OC_INT8},
    [OC_QUINT8] = {"quint8", 8, true, OC_INT8},
    [OC_QINT16] = {"qint16", 16, true, OC_INT16},
    [OC_QUINT16] = {"quint16", 16, true, OC_INT16},
    [OC_QINT32] = {"qint32", 32, true, OC_INT32},
    [OC_FLOAT4] = {"float4", 4, false, OC_FLOAT4},
    [OC_FLOAT4E2M1] = {"float4e2m1", 4, false, OC_FLOAT4},
    [OC_FLOAT6E2M3] = {"float6e2m3", 6, false, OC_FLOAT8},
    [OC_FLOAT6E3M2] = {"float6e3m2", 6, false, OC_FLOAT8},
    [OC_FLOAT8] = {"float8", 8, false, OC_FLOAT8},
    [OC_FLOAT8E4M3FN] = {"float8e4m3fn", 8, false, OC_FLOAT8},
    [OC_FLOAT8E4M3FNUZ] = {"float8e4m3fnuz", 8, false, OC_FLOAT8},
    [OC_FLOAT8E4M3B11FNUZ] = {"float8e4m3b11fnuz", 8, false, OC_FLOAT8},
    [OC_FLOAT8E5M2] = {"float8e5m2", 8, false, OC_FLOAT8},
    [OC_FLOAT8E5M2FNUZ] = {"float8e5m2fnuz", 8, false, OC_FLOAT8},
    [OC_FLOAT8E8M0] = {"float8e8m0", 8, false, OC_FLOAT8},
    [OC_FLOAT16] = {"float16", 16, false, OC_FLOAT16},
    [OC_BFLOAT16] = {"bfloat16", 16, false, OC_BFLOAT16},
    [OC_TF32] = {"tf32", 32, false, OC_FLOAT32},
    [OC_FLOAT32] = {"float32", 32, false, OC_FLOAT32},
    [OC_FLOAT64] = {"float64", 64, false, OC_FLOAT64},
    [OC_COMPLEX64] = {"complex64", 64, false, OC_FLOAT32},
    [OC_COMPLEX128] = {"complex128", 128, false, OC_FLOAT64},
    [OC_STRING] = {"string", 64, false, OC_STRING},
    [OC_RESOURCE] = {"resource", 0, true, OC_RESOURCE},
    [OC_VARIANT] = {"variant", 0, true, OC_VARIANT},
    [OC_SEQUENCE] = {"sequence", 0, true, OC_SEQUENCE},
    [OC_OPTIONAL] = {"optional", 0, true, OC_OPTIONAL},
    [OC_MAP] = {"map", 0, false, OC_MAP},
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
  for (; *name && length + 1 < size; name++) {
    char letter = *name;
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    if (letter != '_') buffer[length++] = letter;
  }
  buffer[length] = '\0';
  size_t suffix = strlen("ref");
  if (length > suffix && strcmp(buffer + length - suffix, "ref") == 0)
    buffer[length - suffix] = '\0';
  if (strncmp(buffer, "dt", strlen("dt")) == 0) return buffer + strlen("dt");
  return buffer;
}

static bool is_named(oc_dtype dtype, const char *name) {
  const char *own = dtypes[dtype].name;
  return name[0] == own[0] && strcmp(name, own) == 0;
}

bool oc_dtype_parse(oc_dtype *out, const char *name) {
  static const oc_dtype commonest[] = {OC_FLOAT32, OC_FLOAT16, OC_BFLOAT16, OC_INT64, OC_INT32};
  for (size_t i = 0; i < OC_COUNT(commonest); i++)
    if (is_named(commonest[i], name)) {
      *out = commonest[i];
      return true;
    }
  char buffer[32] = "";
  const char *plain = simplify(buffer, sizeof buffer, name);
  for (int i = OC_DTYPE_COUNT - 1; i >= 0; i--)
    if (is_named((oc_dtype)i, plain)) {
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
