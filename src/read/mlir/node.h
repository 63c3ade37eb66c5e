/* What a node has besides its edges: its type, attributes, scope, callee and op key. */
#ifndef OC_MLIR_NODE_H
#define OC_MLIR_NODE_H

#include "read/common/attrs.h"
#include "read/mlir/tree.h"

const oc_op_type *oc_mlir_op_type(const oc_mlir *in, const oc_mlir_op *op);

/* Sets the attributes, which include `fields`, and the scope, device and `extra` of a node whose
 * results are typed. */
void oc_mlir_describe_node(const oc_mlir *in, oc_node *node, const oc_mlir_op *op,
                           oc_fields *fields);

#endif
