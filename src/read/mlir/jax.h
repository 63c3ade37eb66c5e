/* What JAX says in its StableHLO only by convention: scopes, and the names of inputs and dims. */
#ifndef OC_MLIR_JAX_H
#define OC_MLIR_JAX_H

#include "read/mlir/parser.h"

/* The modules in a path, without JAX's transformations and control flow. It is interned, or NULL if
 * there are none: "jit(step)/transpose(jvp(Model))/while/body/mlp" gives "Model/mlp". */
const char *oc_jax_scope(const oc_mlir *in, const char *path);

/* `jax.export` writes each symbolic dim as `?`, and its name only in the messages of assertions.
 * Gives those names, such as "2*batch", to the inputs of the main function. */
void oc_jax_name_dims(const oc_mlir *in, oc_graph *main);

/* The function that has the Python names of an export's arguments, as its last ones. */
#define OC_JAX_WRAPPED_MAIN "_wrapped_jax_export_main"

#endif
