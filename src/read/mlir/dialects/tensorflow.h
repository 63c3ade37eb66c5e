/* TensorFlow's dialects. Their ops get the attributes that they would have in a GraphDef. */
#ifndef OC_MLIR_DIALECTS_TENSORFLOW_H
#define OC_MLIR_DIALECTS_TENSORFLOW_H

#include "read/mlir/dialect.h"

extern const oc_mlir_dialect oc_mlir_tf, oc_mlir_tf_type, oc_mlir_tf_executor, oc_mlir_tf_device;

#endif
