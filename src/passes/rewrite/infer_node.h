/* Shape inference for one node of a draft, while a rewrite is running. */
#ifndef OC_INFER_NODE_H
#define OC_INFER_NODE_H

#include "graph/draft.h"
#include "passes/infer/inference.h"

typedef struct oc_node_inferrer {
  oc_draft *draft;
  oc_context context; /* for the op types of the draft's program, which grow in number */
  OC_LIST(oc_op_rules) op_rules;
  oc_inference inference;
  oc_node node; /* the one in hand */
  OC_LIST(const oc_tensor *) inputs;
} oc_node_inferrer;

/* `context` is that of the plan that the draft was made from. */
void oc_node_inferrer_init(oc_node_inferrer *inferrer, oc_draft *draft, const oc_context *context);

/* Sets the node's outputs from the inputs that it has now. A node that runs a graph keeps the
 * outputs that it has. The first argument is an oc_node_inferrer. */
void oc_infer_draft_node(void *inferrer, uint32_t node);

#endif
