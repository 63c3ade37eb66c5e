/* The regions of a function, as graphs. */
#ifndef OC_MLIR_GRAPH_H
#define OC_MLIR_GRAPH_H

#include "read/mlir/tree.h"

void oc_mlir_fill_function(const oc_mlir *in, oc_graph *graph, const oc_mlir_region *body);

#endif
