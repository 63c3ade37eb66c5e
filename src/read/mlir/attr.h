/* MLIR's attributes, as those that a GraphDef gives. */
#ifndef OC_MLIR_ATTR_H
#define OC_MLIR_ATTR_H

#include "read/common/attrs.h"
#include "read/mlir/parser.h"
#include "read/mlir/tree.h"

const oc_attr *oc_mlir_attr(oc_mlir *in);
/* Appends the entries of `{name = value, ...}`. */
void oc_mlir_dictionary(oc_mlir *in, oc_fields *into);
/* Appends the op's own attributes to `fields`, and returns them all as a table. */
const oc_attr *oc_mlir_op_attrs(const oc_mlir *in, const oc_mlir_op *op, oc_fields *fields);

#endif
