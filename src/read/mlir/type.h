/* MLIR's types, as tensors. A type that is no tensor is a scalar, and a tuple is a sequence. */
#ifndef OC_MLIR_TYPE_H
#define OC_MLIR_TYPE_H

#include "read/mlir/tree.h"

const oc_tensor *oc_mlir_type(oc_mlir *in);
/* Reads one type, and appends it. */
void oc_mlir_add_type(oc_mlir *in, oc_mlir_types *types);
/* One type, or any number in brackets; appends them. */
void oc_mlir_result_types(oc_mlir *in, oc_mlir_types *results);
/* `(inputs) -> results`; appends the results. */
void oc_mlir_signature(oc_mlir *in, oc_mlir_types *results);
/* `2x?x3` or `*`, with or without a last `x`. The draft's dims are in scratch memory. */
oc_tensor oc_mlir_shape(oc_mlir *in);
/* A draft of a handle, which holds the types in the angle brackets that may follow. */
oc_tensor oc_mlir_handle(oc_mlir *in, oc_dtype dtype);
/* The dtype of an element type such as `ui8`; OC_UNKNOWN if there is none. */
oc_dtype oc_mlir_dtype(const oc_mlir *in, const char *name);
const oc_tensor *oc_mlir_scalar(const oc_mlir *in, oc_dtype dtype);

#endif
