/* ONNX's nodes. Most are linked as they are read. One that has a subgraph, or comes before the
 * producer of an input, is read again once every name of its graph is known. */
#ifndef OC_ONNX_NODE_H
#define OC_ONNX_NODE_H

#include "read/onnx/reader.h"
#include "read/protobuf/unpack.h"

void oc_onnx_nodes(oc_onnx_body *body, oc_parts nodes);

#endif
