/* The state that all parts of shape inference share. graph.h has the calls that start it. */
#ifndef OC_INFERENCE_H
#define OC_INFERENCE_H

#include "passes/bindings.h"
#include "passes/cache.h"
#include "passes/infer/instance.h"

typedef struct oc_inference {
  const oc_context *context;
  const oc_bindings *bindings;
  oc_arena *scratch; /* lasts until the plan is made */
  oc_reads reads;    /* all that any shape rule read */
  OC_LIST(opcost_unbound_dim) unbound;

  oc_map sizes;      /* by name: each dim that is bound, by a dim binding or an input's shape */
  bool contradicted; /* an input is not as declared, so other declared shapes may be stale */
  bool uses_profile; /* there is one, and its inputs are as the caller has bound them */
  oc_map profiled_inputs; /* by node: an oc_profiled_shape */
  oc_map profiled_bodies; /* by name: an oc_profiled_node within a loop or a branch */

  oc_map shapings;                     /* equal ops are asked about once */
  oc_cached_results *cached;           /* NULL, or those of earlier analyses */
  oc_map instances;                    /* and equal calls inferred once */
  const oc_instance **first_instances; /* by graph */
  uint32_t **demands;                  /* by graph: see oc_demand() */
  const oc_tensor *unknown, *absent;
  size_t nodes_inferred, bodies_asked_for;
  const oc_node *current; /* the innermost op that is being inferred, which a failure leaves set */
} oc_inference;

#endif
