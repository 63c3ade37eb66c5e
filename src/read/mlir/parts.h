/* The parts of an op that are written alike in the generic form and in short ones. */
#ifndef OC_MLIR_PARTS_H
#define OC_MLIR_PARTS_H

#include "read/common/attrs.h"
#include "read/mlir/tree.h"

/* `%a, %b:2 =` */
void oc_mlir_add_results(oc_mlir *in, oc_mlir_op *op);
/* `%a` or `%a#1` */
void oc_mlir_add_operand(oc_mlir *in, oc_mlir_op *op);
/* `(%name: type {attributes} loc(...), ...)` */
void oc_mlir_add_arguments(oc_mlir *in, oc_mlir_block *block);

/* `{name = value, ...}` */
void oc_mlir_add_dictionary(oc_mlir *in, oc_mlir_op *op);
/* Passes over a value, which is read again once the file's symbols are known, and returns it. With
 * no name, it must be a table of attributes. */
const oc_attr *oc_mlir_add_attr(oc_mlir *in, oc_mlir_op *op, const char *name,
                                oc_mlir_attr_reader *read);
/* An attribute that has been read. */
void oc_mlir_set_attr(const oc_mlir *in, oc_mlir_op *op, const char *name, const oc_attr *value);

/* Reads all the attributes that the op was given, and appends them. */
void oc_mlir_read_attrs(const oc_mlir *in, const oc_mlir_op *op, oc_fields *fields);

#endif
