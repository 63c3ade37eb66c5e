/* Ops in a short form, which MLIR calls custom. Each dialect invents its own, but all are made of
 * the same pieces: operands, attributes, types after a colon, and regions. dialect.h says how a
 * table refines this reading. */
#ifndef OC_MLIR_SHORT_FORM_H
#define OC_MLIR_SHORT_FORM_H

#include "read/mlir/tree.h"

/* The same as oc_mlir_generic_form(), from a bare name. A result's type may be NULL. */
void oc_mlir_short_form(oc_mlir *in, oc_mlir_op *op, oc_mlir_types *results);

#endif
