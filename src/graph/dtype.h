/* The types of tensors' elements. */
#ifndef OC_DTYPE_H
#define OC_DTYPE_H

#include "base/guard.h"

typedef enum oc_dtype {
  OC_UNKNOWN,
  OC_BOOL,
  OC_INT2,
  OC_UINT2,
  OC_INT4,
  OC_UINT4,
  OC_INT8,
  OC_UINT8,
  OC_INT16,
  OC_UINT16,
  OC_INT32,
  OC_UINT32,
  OC_INT64,
  OC_UINT64,
  OC_QINT8,
  OC_QUINT8,
  OC_QINT16,
  OC_QUINT16,
  OC_QINT32,
  OC_FLOAT4,
  OC_FLOAT4E2M1,
  OC_FLOAT6E2M3,
  OC_FLOAT6E3M2,
  OC_FLOAT8,
  OC_FLOAT8E4M3FN,
  OC_FLOAT8E4M3FNUZ,
  OC_FLOAT8E4M3B11FNUZ,
  OC_FLOAT8E5M2,
  OC_FLOAT8E5M2FNUZ,
  OC_FLOAT8E8M0,
  OC_FLOAT16,
  OC_BFLOAT16,
  OC_TF32,
  OC_FLOAT32,
  OC_FLOAT64,
  OC_COMPLEX64,
  OC_COMPLEX128,
  OC_STRING,
  OC_RESOURCE,
  OC_VARIANT,
  OC_SEQUENCE,
  OC_OPTIONAL,
  OC_MAP,
  OC_DTYPE_COUNT
} oc_dtype;

typedef struct oc_dtype_info {
  const char *name;
  int bits;
  bool integer;      /* its values are whole numbers */
  oc_dtype rated_as; /* the dtype whose peak rate applies where it has none of its own */
} oc_dtype_info;

const oc_dtype_info *oc_dtype_about(oc_dtype dtype);

/* A handle refers to tensors, and has no bytes of its own. */
static inline bool oc_is_handle(oc_dtype dtype) {
  return dtype == OC_RESOURCE || dtype == OC_VARIANT || dtype == OC_SEQUENCE ||
         dtype == OC_OPTIONAL;
}

/* Tensors of the other dtypes are shapes, indices and masks. */
static inline bool oc_is_parameter_dtype(oc_dtype dtype) {
  return dtype != OC_INT32 && dtype != OC_INT64 && dtype != OC_BOOL;
}

/* Takes our names, short ones (f32, i64), and ONNX's and TensorFlow's, in any letter case. */
bool oc_dtype_parse(oc_dtype *out, const char *name);

#endif
