/* MLIR's aliases. One may use others, so a short text could stand for a value of any size or depth.
 */
#ifndef OC_MLIR_ALIAS_H
#define OC_MLIR_ALIAS_H

#include "read/mlir/parser.h"

/* `#name = attribute` or `!name = type` */
void oc_mlir_define_alias(oc_mlir *in);
/* The attribute or the type that the name at `start` stands for. */
const void *oc_mlir_use_alias(oc_mlir *in, const char *start, const char *name);

#endif
