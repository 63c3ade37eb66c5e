/* MLIR's aliases. One may use others, so a short text could stand for a value of any size or depth.
 */
#ifndef OC_MLIR_ALIAS_H
#define OC_MLIR_ALIAS_H

#include "read/mlir/parser.h"

/* Between these two the caller reads an attribute or a type, which `name` then stands for. */
void oc_mlir_begin_alias(oc_mlir *in);
void oc_mlir_end_alias(oc_mlir *in, const char *name, const void *meaning);

/* The attribute or the type that the name at `start` stands for. */
const void *oc_mlir_use_alias(oc_mlir *in, const char *start, const char *name);

#endif
