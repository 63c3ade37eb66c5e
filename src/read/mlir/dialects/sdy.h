/* Shardy, which says how tensors are split over a mesh of devices. Its attributes become tables:
 *
 *   a mesh       {axes = {{name = "x", size = 2}, ...}}
 *   an axis      {name = "x"}, or for a part of one {name = "x", pre_size = 1, size = 2}
 *   a sharding   {mesh = a mesh, dims = for each dim a list of axes, replicated = a list of axes}
 */
#ifndef OC_MLIR_DIALECTS_SDY_H
#define OC_MLIR_DIALECTS_SDY_H

#include "read/mlir/dialect.h"

extern const oc_mlir_dialect oc_mlir_sdy;

#endif
