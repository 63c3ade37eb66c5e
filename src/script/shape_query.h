/* What a shape rule is asked, and what it says. */
#ifndef OC_SHAPE_QUERY_H
#define OC_SHAPE_QUERY_H

#include "estimate/plan.h"

/* A graph that a shape rule asks to have inferred. */
typedef struct oc_body {
  const oc_graph *graph;
  const oc_tensor **arguments;
  uint32_t *sources; /* for each argument, the op's input that it is, or OC_NONE */
  size_t argument_count;
  int64_t times;
  const char *guess;
  bool alternative, returns;
  const struct oc_instance *instance; /* set by inference, as are the results */
  const oc_tensor **results;
  size_t result_count;
} oc_body;

typedef struct oc_equation {
  int64_t a, b;
} oc_equation;

/* What an op says of an input whose rank is unknown: that it has the shape of another input, of an
 * output, or of `shaped`. */
typedef struct oc_refinement {
  uint32_t input;
  enum { OC_AS_INPUT, OC_AS_OUTPUT, OC_AS_SHAPE } kind;
  uint32_t operand;
  const oc_tensor *shaped;
} oc_refinement;

/* One question to a shape rule. */
typedef struct oc_shape_query {
  const oc_node *node;
  const oc_tensor *const *inputs; /* data inputs, then captures */
  const oc_function *function;
  void (*infer)(const struct oc_shape_query *query, oc_body *body);
  void *inferrer;
  int depth; /* how many graphs lie around the node's own */
} oc_shape_query;

typedef struct oc_shaping {
  const oc_tensor **outputs; /* an entry is NULL where nothing is known */
  const char **names;        /* of the outputs */
  uint32_t count, name_count;
  uint32_t own_variables; /* see OC_OWN_VARIABLE */
  OC_LIST(oc_equation) equations;
  OC_LIST(oc_refinement) refinements;
  OC_LIST(oc_body) bodies; /* those that are entered */
} oc_shaping;

#endif
