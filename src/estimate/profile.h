/* What an onnxruntime profile says of a model's nodes: a tree, with a body's nodes below their
 * Loop, If or Scan. onnxruntime inlines calls, so a function's nodes stand beside its caller's. */
#ifndef OC_PROFILE_H
#define OC_PROFILE_H

#include "base/arena.h"

typedef struct oc_profiled_shape {
  int rank;
  const int64_t *dims;
} oc_profiled_shape;

/* In the operands' order, without those that are absent or are no tensors. The inputs also lack the
 * weights that a kernel keeps a packed copy of. */
typedef struct oc_profiled_shapes {
  const oc_profiled_shape *items;
  size_t count;
} oc_profiled_shapes;

typedef struct oc_profiled_node oc_profiled_node;

/* In order of their `index`. */
typedef OC_LIST(oc_profiled_node *) oc_profiled_graph;

/* The runs of a node at one set of shapes. A node in a body has one such entry for all its trips,
 * which has no shapes if they change from trip to trip. */
typedef struct oc_profiled_runs {
  oc_profiled_shapes inputs, outputs;
  int64_t time_ns;     /* of one run, with its body */
  int64_t own_time_ns; /* without its body */
  int64_t trips;       /* of its body, in one run */
  oc_profiled_graph body;
  struct oc_profiled_runs *earlier; /* NULL, or those at other shapes */
} oc_profiled_runs;

struct oc_profiled_node {
  const char *name;
  const char *op; /* "" if the profile does not say */
  int64_t index;  /* onnxruntime's number for it in its graph */
  oc_profiled_runs *latest;
};

#endif
