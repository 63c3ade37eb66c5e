/* Shape inference: from a program and its bindings to instances of its graphs. */
#ifndef OC_INFERENCE_H
#define OC_INFERENCE_H

#include "passes/bindings.h"
#include "passes/infer/variables.h"
#include "script/rules.h"

typedef struct oc_inferred {
  const oc_tensor **outputs; /* NULL for a node that is not needed */
  const oc_shaping *shaping; /* NULL if no rule was asked */
  uint32_t count;
  uint32_t first_unranked; /* the number of its first output in oc_ranks, if any output needs one */
} oc_inferred;

/* A graph as inferred for certain arguments. */
typedef struct oc_instance {
  const oc_graph *graph;
  oc_function function;
  oc_inferred *nodes;
  const oc_terminal *wanted; /* its results, or the fetches */
  size_t wanted_count;
  const oc_tensor **results; /* in the variables of its arguments */
  size_t result_count;
} oc_instance;

typedef struct oc_inference {
  const oc_context *context;
  const oc_bindings *bindings;
  oc_arena *scratch; /* lasts until the plan is laid out */
  oc_reads reads;    /* all that any shape rule read */
  OC_LIST(opcost_unbound_dim) unbound;

  oc_map sizes;      /* by name: each dim that is bound, by a dim binding or an input's shape */
  bool contradicted; /* an input is not as declared, so other declared shapes may be stale */
  oc_map shapings;   /* equal ops are asked about once */
  oc_map instances;  /* and equal calls inferred once */
  const oc_instance **first_instances; /* by graph */
  uint32_t **demands;                  /* by graph: see oc_demand() */
  const oc_tensor *unknown, *absent;
  size_t nodes_inferred;
} oc_inference;

void oc_inference_init(oc_inference *inference, const oc_context *context,
                       const oc_bindings *bindings, oc_arena *scratch);

const oc_instance *oc_infer_main(oc_inference *inference);
/* As it is first called, else for the inputs that it declares. */
const oc_instance *oc_infer_function(oc_inference *inference, const oc_graph *graph);
/* What shape rules call through their query. */
void oc_infer_body(const oc_shape_query *query, oc_body *body);

/* The output that an edge means. `name` is NULL, or one of the names of its node's outputs. */
uint32_t oc_port(const oc_instance *instance, oc_edge edge, const char *name);

/* ---- The parts ---- */

/* By node: 0 if `wanted` does not need it, else 1 + the number of its outputs that are referred to.
 * With nothing wanted, every node is needed. */
uint32_t *oc_demand(oc_arena *arena, const oc_graph *graph, const oc_terminal *wanted,
                    size_t count);

/* Settles `sizes` and `contradicted`. */
void oc_bind_sizes(oc_inference *inference);
/* An input of the main graph, as declared and bound. `named` holds the variables of named dims. */
const oc_tensor *oc_fed_tensor(oc_inference *inference, oc_variables *variables, oc_map *named,
                               uint32_t node);
/* `tensor`, with what it leaves unknown taken from what the file declares. */
const oc_tensor *oc_with_declared(const oc_inference *inference, const oc_tensor *tensor,
                                  const oc_declared *declared);

/* Fills `out` for an op. `ports` is how many of its outputs are referred to. */
void oc_infer_op(oc_inferred *out, oc_inference *inference, oc_variables *variables,
                 const oc_shape_query *query, uint32_t ports);

#endif
