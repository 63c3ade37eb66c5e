/* MLIR's types, as tensors. A type that is no tensor is a scalar, and a control or token type is
 * absent. */
#ifndef OC_MLIR_TYPE_H
#define OC_MLIR_TYPE_H

#include "read/mlir/parser.h"

typedef OC_LIST(const oc_tensor *) oc_mlir_types;

const oc_tensor *oc_mlir_type(oc_mlir *in);
/* `(inputs) -> results`; appends the results. */
void oc_mlir_signature(oc_mlir *in, oc_mlir_types *results);
/* `2x?x3` or `*`, with or without a last `x`. The draft's dims are in scratch memory. */
oc_tensor oc_mlir_shape(oc_mlir *in);

#endif
