/* The structure of an MLIR file: aliases, ops in their generic form, regions and blocks. */
#ifndef OC_MLIR_OP_H
#define OC_MLIR_OP_H

#include "read/mlir/tree.h"

/* The ops at the top of the file. */
oc_mlir_block oc_mlir_file(oc_mlir *in);
/* What follows an op's results in the generic form: from its quoted name to its signature. */
void oc_mlir_generic_form(oc_mlir *in, oc_mlir_op *op, oc_mlir_types *results);
/* `entry` holds the arguments that a short form declares ahead of the region. */
void oc_mlir_add_region(oc_mlir *in, oc_mlir_op *op, oc_mlir_block entry);

#endif
