/* A node's arguments. Its tensors become its inputs, in order and with lists flattened, and the
 * attribute `_inputs` gives their positions by name. Every other argument becomes an attribute. */
#ifndef OC_PYTORCH_ARGUMENTS_H
#define OC_PYTORCH_ARGUMENTS_H

#include "read/common/attrs.h"
#include "read/pytorch/reader.h"

typedef struct oc_pt2_arguments {
  oc_pt2_graph *in;
  /* Reads a graph that is an argument: {"name": ..., "graph": ...}. */
  const oc_graph *(*read_graph)(const struct oc_pt2_arguments *owner, const oc_json *json);
  const char *scope; /* of the node */
  bool has_graph;
  bool no_gradient; /* its graphs run under no_grad */
  OC_LIST(oc_edge) inputs;
  oc_fields attrs, positions;
} oc_pt2_arguments;

/* Adds to `inputs` and `attrs`, from the node's list of {"name": ..., "arg": ...}. */
void oc_pt2_read_arguments(oc_pt2_arguments *out, const oc_json *list);

#endif
