/* What a node has besides its edges: attributes, its callee and its op key. */
#ifndef OC_MLIR_NODE_H
#define OC_MLIR_NODE_H

#include "read/common/attrs.h"
#include "read/mlir/parser.h"
#include "read/mlir/tree.h"

/* Sets the attributes, which include `fields`, the device and the `extra` of a node whose results
 * are typed.
 */
void oc_mlir_describe_node(const oc_mlir *in, oc_node *node, const oc_mlir_op *op,
                           oc_fields *fields);

#endif
