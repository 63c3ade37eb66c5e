/* A node's scope, for files that give it only as a path in the node's name. */
#ifndef OC_GRAPH_SCOPE_H
#define OC_GRAPH_SCOPE_H

#include "graph/pool.h"

/* Interned, or NULL if the name has no path. It is spelt as the framework does:
 *
 *   dense/kernel/read          dense/kernel      TensorFlow's name scope
 *   /encoder/layer.0/MatMul    encoder.layer.0   PyTorch's module path, which starts with a slash
 *   /blocks/blocks.0/fc/Gemm   blocks.0.fc
 */
const char *oc_scope_of_name(oc_pool *pool, const char *name);

/* The path "outer/inner", interned. It is `inner` if that starts with `outer` already. */
const char *oc_join_scopes(oc_pool *pool, const char *outer, const char *inner);

#endif
