/* ONNX's attributes. The oldest files do not say which kind one is, so its fields decide. */
#ifndef OC_ONNX_ATTR_H
#define OC_ONNX_ATTR_H

#include "read/onnx/reader.h"
#include "read/protobuf/unpack.h"

/* Without `with_graphs`, it returns false on meeting a subgraph, and leaves *out alone. */
bool oc_onnx_attrs(const oc_attr **out, oc_onnx_body *body, oc_parts attrs, bool with_graphs);

#endif
