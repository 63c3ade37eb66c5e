/* The state that the parts of the torch.export reader share. */
#ifndef OC_PYTORCH_READER_H
#define OC_PYTORCH_READER_H

#include "graph/graph.h"
#include "read/pytorch/json.h"

typedef struct oc_pt2_reader {
  oc_program *program;
  oc_trace *trace;
  oc_arena *scratch;
  oc_guard *guard;
  oc_map formulas; /* by the file's spelling: the short one */
} oc_pt2_reader;

/* What one of a graph's names stands for. */
typedef struct oc_pt2_value {
  const oc_json *record; /* a tensor's dtype and sizes, or a scalar's number or formula */
  oc_dtype scalar_type;  /* OC_UNKNOWN for a tensor */
  oc_edge edge;          /* its node is OC_NONE until that has been read */
} oc_pt2_value;

/* A graph that is being read. Each has names of its own. */
typedef struct oc_pt2_graph {
  oc_pt2_reader *reader;
  oc_graph *graph;
  oc_map values;     /* by name: an oc_pt2_value */
  const char *scope; /* of the node that owns it, or NULL */
  int depth;
  bool no_gradient; /* it runs under no_grad */
} oc_pt2_graph;

#endif
