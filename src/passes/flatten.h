/* From inferred graphs to one flat plan. */
#ifndef OC_FLATTEN_H
#define OC_FLATTEN_H

#include "passes/infer/inference.h"

/* The plan's value that stands for an input that is left out. */
enum { OC_ABSENT_VALUE = 0 };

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
} oc_placement;

typedef struct oc_flattened {
  oc_placement main;
  const uint32_t *copies; /* by graph: how many times it is in the plan */
} oc_flattened;

/* Infers the program's shapes and fills `plan`, which starts with nothing but its arena. */
oc_flattened oc_flatten(oc_plan *plan, oc_inference *inference);

/* The plan's value for an edge of the instance. `port_name` is as for oc_port(). */
uint32_t oc_value_at(const oc_placement *at, oc_edge edge, const char *port_name);

#endif
