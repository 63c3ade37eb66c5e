/* The results of a region's graph: what it returns, and the ops that run for their effects. */
#ifndef OC_MLIR_RESULTS_H
#define OC_MLIR_RESULTS_H

#include "read/mlir/parser.h"

/* A tensor, or with no port a node that must run. */
void oc_mlir_add_result(const oc_mlir *in, oc_graph *graph, oc_edge edge);

/* Adds each op that nothing reads, and that may have an effect, as an assignment has. The
 * terminator, which may be OC_NONE, is left out. */
void oc_mlir_keep_effects(const oc_mlir *in, oc_graph *graph, uint32_t terminator);

#endif
