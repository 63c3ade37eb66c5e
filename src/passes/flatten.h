/* From inferred graphs to one flat plan. */
#ifndef OC_FLATTEN_H
#define OC_FLATTEN_H

#include "passes/placement.h"

/* The plan's value that stands for an input that is left out. */
enum { OC_ABSENT_VALUE = 0 };

typedef struct oc_flattened {
  oc_placement main;
  const uint32_t *copies; /* by graph: how many times it is in the plan */
} oc_flattened;

/* Infers the program's shapes and fills `plan`, which starts with nothing but its arena. */
oc_flattened oc_flatten(oc_plan *plan, oc_inference *inference);

/* The plan's value for an edge of the instance. `port_name` is as for oc_port(). */
uint32_t oc_value_at(const oc_placement *at, oc_edge edge, const char *port_name);

#endif
