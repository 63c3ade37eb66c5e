/* The arguments of the main function, as the model's inputs and variables. */
#ifndef OC_MLIR_INPUTS_H
#define OC_MLIR_INPUTS_H

#include "read/mlir/tree.h"

typedef struct oc_mlir_function {
  oc_graph *graph;
  const oc_mlir_block *entry;
  const oc_attr *attrs;
} oc_mlir_function;

/* `wrapped` is the block whose last arguments have the Python names of main's, or NULL. */
void oc_mlir_add_inputs(const oc_mlir *in, const oc_mlir_function *main,
                        const oc_mlir_block *wrapped);

#endif
