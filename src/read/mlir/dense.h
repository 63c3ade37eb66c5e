/* The elements of small constants: `dense<1>`, `dense<[[1, 2], [3, 4]]>` and `dense<"0x0102">`. */
#ifndef OC_MLIR_DENSE_H
#define OC_MLIR_DENSE_H

#include "read/mlir/parser.h"

/* The type, with the elements at `at` (the `<` of a dense literal) if they are few enough. */
const oc_tensor *oc_mlir_dense(const oc_mlir *in, const char *at, const oc_tensor *type);
/* A number as an element of a dtype. */
oc_element oc_mlir_element(oc_mlir *in, oc_dtype dtype);

/* Whether the constant op that starts at `at` has one number for all its elements: `dense<0>`. */
bool oc_mlir_is_splat(const oc_mlir *in, const char *at);

#endif
