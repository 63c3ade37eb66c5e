/* ONNX's numbers for dtypes. */
#ifndef OC_ONNX_DTYPES_H
#define OC_ONNX_DTYPES_H

#include "graph/dtype.h"

/* OC_UNKNOWN for a number that ONNX does not have. */
oc_dtype oc_onnx_dtype(int64_t number);

#endif
