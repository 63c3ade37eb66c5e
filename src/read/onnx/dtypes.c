#include "read/onnx/dtypes.h"

/* By TensorProto.DataType, of ONNX's onnx.proto. */
static const oc_dtype dtypes[] = {
    [1] = OC_FLOAT32,     [2] = OC_UINT8,           [3] = OC_INT8,
    [4] = OC_UINT16,      [5] = OC_INT16,           [6] = OC_INT32,
    [7] = OC_INT64,       [8] = OC_STRING,          [9] = OC_BOOL,
    [10] = OC_FLOAT16,    [11] = OC_FLOAT64,        [12] = OC_UINT32,
    [13] = OC_UINT64,     [14] = OC_COMPLEX64,      [15] = OC_COMPLEX128,
    [16] = OC_BFLOAT16,   [17] = OC_FLOAT8E4M3FN,   [18] = OC_FLOAT8E4M3FNUZ,
    [19] = OC_FLOAT8E5M2, [20] = OC_FLOAT8E5M2FNUZ, [21] = OC_UINT4,
    [22] = OC_INT4,       [23] = OC_FLOAT4E2M1,     [24] = OC_FLOAT8E8M0,
    [25] = OC_UINT2,      [26] = OC_INT2,           [27] = OC_FLOAT6E2M3,
    [28] = OC_FLOAT6E3M2,
};

oc_dtype oc_onnx_dtype(int64_t number) {
  if (number < 0 || number >= (int64_t)OC_COUNT(dtypes)) return OC_UNKNOWN;
  return dtypes[number];
}
