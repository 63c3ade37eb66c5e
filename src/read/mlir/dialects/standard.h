/* The dialects that come with MLIR, and that surround the ops of a model. */
#ifndef OC_MLIR_DIALECTS_STANDARD_H
#define OC_MLIR_DIALECTS_STANDARD_H

#include "read/mlir/dialect.h"

extern const oc_mlir_dialect oc_mlir_builtin, oc_mlir_func, oc_mlir_arith, oc_mlir_cf, oc_mlir_scf,
    oc_mlir_tensor, oc_mlir_quant;

/* The `read_piece` of a constant, in any dialect: `{attributes} value : type`. */
bool oc_mlir_read_constant(oc_mlir *in, oc_mlir_draft *draft);

#endif
