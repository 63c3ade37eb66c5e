/* ONNX's tensors and types. */
#ifndef OC_ONNX_TENSOR_H
#define OC_ONNX_TENSOR_H

#include "read/onnx/reader.h"

const oc_tensor *oc_onnx_tensor(oc_onnx *reader, oc_arena *arena, const OcOnnx__TensorProto *proto);
const oc_tensor *oc_onnx_sparse(oc_onnx *reader, oc_arena *arena,
                                const OcOnnx__SparseTensorProto *proto);
oc_declared oc_onnx_type(oc_onnx *reader, oc_arena *arena, const OcOnnx__TypeProto *proto);

#endif
