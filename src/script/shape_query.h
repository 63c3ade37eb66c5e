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
  bool optional;  /* it is left without an instance once inference has grown large */
  int64_t trip;   /* from 1, if the op enters the graph for several trips that differ; else 0 */
  bool open;      /* data decides `times` */
  uint32_t limit; /* the op's input whose value would settle `times`, or OC_NONE */
  const struct oc_instance *instance; /* set by inference, as is the rest */
  uint64_t digest;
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

/* An input of a node that is inferred already, or is being so. */
typedef struct oc_source {
  const oc_tensor *tensor;
  const oc_node *node; /* that makes it; NULL unless that is an op with a shape rule */
  oc_edge edge;
} oc_source;

/* One question to a shape rule. */
typedef struct oc_shape_query {
  const oc_node *node;
  uint32_t graph, index;          /* its graph's id, and its place there */
  const oc_tensor *const *inputs; /* data inputs, then captures */
  const oc_function *function;
  void (*infer)(const struct oc_shape_query *query, oc_body *body);
  void *inferrer;
  /* NULL where the node is inferred apart from its graph. */
  oc_source (*source)(void *pass, const oc_node *node, uint32_t input);
  void *pass;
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

/* The first entered body whose trip count data decides, or NULL. The shaping may be NULL. */
static inline const oc_body *oc_open_loop(const oc_shaping *shaping) {
  for (size_t i = 0; shaping && i < shaping->bodies.count; i++)
    if (shaping->bodies.items[i].open) return &shaping->bodies.items[i];
  return NULL;
}

#endif
