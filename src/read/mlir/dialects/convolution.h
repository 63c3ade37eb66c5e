/* The syntax that StableHLO has for a convolution. Each function gives a table of attributes. */
#ifndef OC_MLIR_DIALECTS_CONVOLUTION_H
#define OC_MLIR_DIALECTS_CONVOLUTION_H

#include "read/mlir/parser.h"

/* [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f] */
const oc_attr *oc_mlir_convolution_layouts(oc_mlir *in);
/* {stride = [2, 2], pad = [[0, 1], [0, 1]]} */
const oc_attr *oc_mlir_convolution_window(oc_mlir *in);

#endif
