/* An op's outputs, from what its rule, the file and the caller each say of them. */
#ifndef OC_INFER_OUTPUTS_H
#define OC_INFER_OUTPUTS_H

#include "passes/infer/declared.h"
#include "passes/infer/variables.h"

/* What is known of an op before its outputs are settled. */
typedef struct oc_op_facts {
  const oc_shape_query *query;
  const oc_shaping *shaping; /* NULL if the op has no rule */
  const oc_shaping *assumed; /* for the assumed inputs, if it has any and can take them */
  oc_difference change;      /* of its inputs, since its outputs were declared */
  bool inputs_assumed;       /* some input has an assumed size */
  bool inputs_sized;         /* every dim of every input is known or assumed */
} oc_op_facts;

/* Fills `out`, which has its `count`. */
void oc_settle_outputs(oc_inferred *out, oc_inference *inference, oc_variables *variables,
                       const oc_op_facts *facts);

/* The tensor of an input or a weight of any graph, with what the caller says of it. */
const oc_tensor *oc_settle_source(oc_inference *inference, const oc_graph *graph, uint32_t node,
                                  const oc_tensor *tensor);

#endif
