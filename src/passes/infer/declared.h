/* What a file or a rewrite declares of a tensor, joined with what is inferred of it. */
#ifndef OC_DECLARED_H
#define OC_DECLARED_H

#include "passes/infer/inference.h"
#include "script/shape_query.h"

typedef enum oc_trust {
  OC_TRUST_NOTHING,
  OC_TRUST_GAPS, /* the declaration supplies only what inference leaves unknown */
  OC_TRUST_ALL,  /* the declaration wins, and inference only adds to it */
} oc_trust;

/* How far the program's declarations hold: fully in one that types every output, as MLIR does. */
oc_trust oc_program_trust(const oc_inference *inference);

/* `declared` may be NULL. */
const oc_tensor *oc_with_declared(const oc_inference *inference, const oc_tensor *tensor,
                                  const oc_declared *declared, oc_trust trust);

typedef enum oc_difference { OC_SAME_TYPE, OC_OTHER_DTYPE, OC_OTHER_SHAPE } oc_difference;

/* An unknown dim equals any other unknown one. Another known value counts as another shape, since
 * it may be one. */
oc_difference oc_compare_types(const oc_tensor *a, const oc_tensor *b);

/* How a node's inputs differ from those that its outputs were declared for. */
oc_difference oc_change_of_inputs(const oc_node *node, const oc_tensor *const *inputs);

/* The tensor with its declared dtype, where a rewrite set that and no input's has changed since. */
const oc_tensor *oc_with_set_dtype(const oc_inference *inference, const oc_tensor *tensor,
                                   const oc_shape_query *query, uint32_t port);

/* Whether they differ in a dtype, a rank or a dim that both know. */
bool oc_types_disagree(const oc_tensor *a, const oc_tensor *b);

#endif
