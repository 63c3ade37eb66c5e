/* The inference of one instance of a graph. */
#ifndef OC_PASS_H
#define OC_PASS_H

#include "passes/infer/inference.h"
#include "passes/infer/ranks.h"

typedef struct oc_pass {
  oc_inference *inference;
  oc_instance *instance;
  void (*infer_body)(const oc_shape_query *query, oc_body *body); /* for shape rules to call */
  const uint32_t *demand;
  const oc_tensor *const *given; /* its arguments, then its captures; NULL for the main graph */
  size_t given_variables;
  int depth; /* how many graphs lie around it */
  oc_variables variables;
  oc_ranks ranks;
  const oc_inferred *earlier; /* the nodes of the pass before, for edges that close loops */
  const uint8_t *stages;      /* by node, if the graph has loops */
  uint8_t stage, last_stage;  /* edges from nodes past this stage close no loop yet */
  bool give_up_on_loops;
  OC_LIST(const oc_tensor *) inputs;
} oc_pass;

/* Goes along the graph once, and fills the instance's nodes and results. */
void oc_infer_once(oc_pass *p);

#endif
