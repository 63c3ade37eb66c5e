/* MLIR's attributes. Most of these functions are an oc_mlir_attr_reader. */
#ifndef OC_MLIR_ATTR_H
#define OC_MLIR_ATTR_H

#include "read/common/attrs.h"
#include "read/mlir/parser.h"

/* An attribute, with the `: type` that may follow it. One that is not understood is its text. */
const oc_attr *oc_mlir_attr(oc_mlir *in);
/* The same where a colon after it belongs to something else, as in `dim = 0 : tensor<4xi32>`. */
const oc_attr *oc_mlir_untyped_attr(oc_mlir *in);
/* `{name = value, flag}`, as a table. */
const oc_attr *oc_mlir_dictionary(oc_mlir *in);
/* `<name = value, flag>`, as a table. */
const oc_attr *oc_mlir_parameters(oc_mlir *in);
/* `@name`, as text. */
const oc_attr *oc_mlir_symbol_name(oc_mlir *in);
/* `@name`, as the function or the mesh that it stands for; else as text. */
const oc_attr *oc_mlir_symbol(oc_mlir *in);
/* Reads nothing, and gives true: for a keyword that stands alone. */
const oc_attr *oc_mlir_flag(oc_mlir *in);

/* The items of a list whose opening bracket has been taken. */
const oc_attr *oc_mlir_list_of(oc_mlir *in, oc_mlir_attr_reader *read_item, const char *closing);
/* The items as a list of integers, of reals, or of anything. */
const oc_attr *oc_mlir_list(const oc_mlir *in, const oc_attr_list *items);

void oc_mlir_add_field(const oc_mlir *in, oc_fields *fields, const char *name,
                       const oc_attr *value);
/* Appends all the fields of a table. */
void oc_mlir_add_fields(const oc_mlir *in, oc_fields *fields, const oc_attr *table);
/* NULL if there is none. */
oc_field *oc_mlir_find_field(const oc_fields *fields, const char *name);
const oc_attr *oc_mlir_table(const oc_mlir *in, oc_fields *fields);

#endif
