#include "read/tensorflow/dtypes.h"

/* DT_FLOAT_REF is DT_FLOAT plus this, and so on. */
enum { REFERENCE_OFFSET = 100 };

/* By DataType, of TensorFlow's types.proto. */
static const oc_dtype dtypes[] = {
    [1] = OC_FLOAT32,         [2] = OC_FLOAT64,         [3] = OC_INT32,
    [4] = OC_UINT8,           [5] = OC_INT16,           [6] = OC_INT8,
    [7] = OC_STRING,          [8] = OC_COMPLEX64,       [9] = OC_INT64,
    [10] = OC_BOOL,           [11] = OC_QINT8,          [12] = OC_QUINT8,
    [13] = OC_QINT32,         [14] = OC_BFLOAT16,       [15] = OC_QINT16,
    [16] = OC_QUINT16,        [17] = OC_UINT16,         [18] = OC_COMPLEX128,
    [19] = OC_FLOAT16,        [20] = OC_RESOURCE,       [21] = OC_VARIANT,
    [22] = OC_UINT32,         [23] = OC_UINT64,         [24] = OC_FLOAT8E5M2,
    [25] = OC_FLOAT8E4M3FN,   [26] = OC_FLOAT8E4M3FNUZ, [27] = OC_FLOAT8E4M3B11FNUZ,
    [28] = OC_FLOAT8E5M2FNUZ, [29] = OC_INT4,           [30] = OC_UINT4,
    [31] = OC_INT2,           [32] = OC_UINT2,          [33] = OC_FLOAT4E2M1,
};

oc_dtype oc_tf_dtype(int64_t number) {
  if (number > REFERENCE_OFFSET) number -= REFERENCE_OFFSET;
  if (number < 0 || number >= (int64_t)OC_COUNT(dtypes)) return OC_UNKNOWN;
  return dtypes[number];
}

int oc_tf_dtype_number(oc_dtype dtype) {
  for (size_t number = 0; number < OC_COUNT(dtypes); number++)
    if (dtypes[number] == dtype) return (int)number;
  return 0;
}
