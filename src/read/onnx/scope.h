/* The module of a PyTorch model that an ONNX node comes from. */
#ifndef OC_ONNX_SCOPE_H
#define OC_ONNX_SCOPE_H

#include "graph/graph.h"
#include "read/protobuf/unpack.h"

/* From the node's `metadata` if the exporter wrote it there, else from its name. Interned, or NULL.
 * The classes of the modules around the node are added to the program. */
const char *oc_onnx_scope(oc_program *program, const char *name, oc_parts metadata);

#endif
