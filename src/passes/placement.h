/* Where the nodes of inferred graphs are in a plan. */
#ifndef OC_PLACEMENT_H
#define OC_PLACEMENT_H

#include "passes/infer/inference.h"

typedef struct oc_placed_node {
  uint32_t first_value;
  uint32_t step;                     /* OC_NONE for an input or a weight */
  const struct oc_placement *bodies; /* if the step enters any: one for each of its shaping's */
} oc_placed_node;

/* Where one instance's nodes are in the plan. It lives in the inference's scratch arena. */
typedef struct oc_placement {
  const oc_instance *instance;
  oc_frame *frame;
  oc_placed_node *nodes; /* valid for those that are needed */
  /* NULL, or by node: the caller's value that an input is, or else OC_ABSENT_VALUE. */
  const uint32_t *outer;
  bool *constant; /* by node: it is the same in every run */
} oc_placement;

#endif
