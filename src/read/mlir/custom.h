/* Ops in a custom form. Each dialect invents its own, so all but a few are read loosely: the op
 * ends with its line, its values are its operands, and its types follow a colon. */
#ifndef OC_MLIR_CUSTOM_H
#define OC_MLIR_CUSTOM_H

#include "read/mlir/parser.h"
#include "read/mlir/tree.h"
#include "read/mlir/type.h"

/* The same as oc_mlir_generic_form(), from a bare name. A result's type may be NULL. */
void oc_mlir_custom_form(oc_mlir *in, oc_mlir_op *op, oc_mlir_types *results);

#endif
