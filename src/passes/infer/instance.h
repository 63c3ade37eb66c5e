/* A graph as inferred for certain arguments. */
#ifndef OC_INSTANCE_H
#define OC_INSTANCE_H

#include "script/ask_shape.h"

typedef struct oc_inferred {
  const oc_tensor **outputs; /* NULL for a node that is not needed */
  const oc_shaping *shaping; /* NULL if no rule was asked */
  uint32_t count;
  uint32_t first_unranked; /* the number of its first output in oc_ranks, if any output needs one */
  bool stale;              /* it has no rule, and its outputs were declared for other inputs */
  bool given;              /* the caller or a profile has said what an output is */
  bool starts_unknown;     /* it would have an unknown output even if earlier sizes were settled */
  bool counts_as_one;      /* nothing better could be assumed for an unknown dim of an output */
  bool open_trips;         /* data decides its trip count */
  /* Its operands' types are fully known, and it enters no body. Other nodes then learn nothing from
   * it but its outputs, unless their rules look at it. */
  bool isolated;
} oc_inferred;

typedef struct oc_instance {
  const oc_graph *graph;
  oc_function function;
  oc_inferred *nodes;
  const oc_terminal *wanted; /* its results, or the fetches */
  size_t wanted_count;
  const oc_tensor **results; /* in the variables of its arguments */
  size_t result_count;
  uint64_t digest; /* of a body: see digest.h */
} oc_instance;

uint32_t oc_named_port(const oc_instance *instance, oc_edge edge, const char *name);

/* The output that an edge means. `name` is NULL, or one of the names of its node's outputs. */
static inline uint32_t oc_port(const oc_instance *instance, oc_edge edge, const char *name) {
  return name ? oc_named_port(instance, edge, name) : edge.port;
}

#endif
