/* TensorFlow's tensors and shapes. */
#ifndef OC_TENSORFLOW_TENSOR_H
#define OC_TENSORFLOW_TENSOR_H

#include "graph/tensor.h"
#include "tensorflow.pb-c.h"

oc_tensor oc_tf_draft(oc_arena *arena, OcTf__DataType type, const OcTf__TensorShapeProto *shape);
/* A draft with its value, if that is small. */
oc_tensor oc_tf_constant(oc_arena *arena, const OcTf__TensorProto *proto);

#endif
