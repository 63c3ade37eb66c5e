/* TensorFlow's numbers for dtypes. */
#ifndef OC_TF_DTYPES_H
#define OC_TF_DTYPES_H

#include "graph/dtype.h"

/* OC_UNKNOWN for a number that TensorFlow does not have. DT_FLOAT_REF is float32, and so on. */
oc_dtype oc_tf_dtype(int64_t number);

/* 0, which is DT_INVALID, for a dtype that TensorFlow does not have. */
int oc_tf_dtype_number(oc_dtype dtype);

#endif
