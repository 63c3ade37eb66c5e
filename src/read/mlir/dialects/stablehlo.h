/* StableHLO and CHLO. Either form of an op gives the attributes that the specification names: the
 * fields of a `dimension_numbers` are attributes themselves, and a case of an enumeration is text.
 * The attribute `result_types` lists the types that the op declares, and `is_splat` says that
 * a constant has one number for all its elements. */
#ifndef OC_MLIR_DIALECTS_STABLEHLO_H
#define OC_MLIR_DIALECTS_STABLEHLO_H

#include "read/mlir/dialect.h"

extern const oc_mlir_dialect oc_mlir_stablehlo, oc_mlir_chlo;

#endif
