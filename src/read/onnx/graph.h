/* ONNX's graphs and function bodies: what goes in, what is declared and what comes out. */
#ifndef OC_ONNX_GRAPH_H
#define OC_ONNX_GRAPH_H

#include "read/common/bytes.h"
#include "read/common/functions.h"
#include "read/onnx/reader.h"

/* `outer` gives the reader, arena, opsets and attributes. If it has a graph, this one may use its
 * tensors. */
oc_graph *oc_onnx_graph(oc_onnx_body *outer, oc_bytes_view message);

/* The function's body, for a call with these attributes. */
const oc_graph *oc_onnx_function(oc_onnx_body *caller, oc_packed_function *function,
                                 const oc_attr *attrs);

#endif
