/* MLIR's locations. Only the name in one is read: an op's path, or an argument's name in Python. */
#ifndef OC_MLIR_LOCATION_H
#define OC_MLIR_LOCATION_H

#include "read/mlir/parser.h"

/* Passes over `loc(...)`, and returns where it starts; NULL if none is next. */
const char *oc_mlir_skip_location(oc_mlir *in);

/* After `#alias =`, where a location is next. */
void oc_mlir_define_location(oc_mlir *in, const char *alias);

/* The name in the location at `at`, which may be NULL. NULL if it has none. */
const char *oc_mlir_location_name(const oc_mlir *in, const char *at);

#endif
