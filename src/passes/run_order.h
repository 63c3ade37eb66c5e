/* The order in which a graph's nodes run: the file's, except that work on weights alone comes just
 * before its first use. Quantisers list every DequantizeLinear first, and nobody runs a model with
 * all its weights expanded at once. */
#ifndef OC_RUN_ORDER_H
#define OC_RUN_ORDER_H

#include "passes/infer/instance.h"

/* All the graph's nodes. `constant` is by node, and says which are the same in every run. It comes
 * with the graph's inputs filled in, and gets the rest. */
const uint32_t *oc_run_order(oc_arena *arena, const oc_instance *instance, bool *constant);

#endif
