/* The outputs of one op: what its shape rule says, for the real dims and for the assumed ones. */
#ifndef OC_INFER_OP_H
#define OC_INFER_OP_H

#include "passes/infer/inference.h"
#include "passes/infer/variables.h"

/* `ports` is how many of the op's outputs are referred to. */
oc_inferred oc_infer_op(oc_inference *inference, oc_variables *variables,
                        const oc_shape_query *query, uint32_t ports);

#endif
