/* The parts of the ONNX reader. */
#ifndef OC_ONNX_H
#define OC_ONNX_H

#include "graph/linker.h"
#include "onnx.pb-c.h"
#include "read/attrs.h"
#include "read/external.h"
#include "read/graphs.h"
#include "read/memo.h"
#include "read/unpack.h"

typedef struct oc_onnx {
  oc_program *program;
  oc_decoder decoder;
  oc_external external;
  oc_library library;
  oc_map attrs, types; /* memos of oc_field and oc_declared */
} oc_onnx;

typedef struct oc_onnx_opsets {
  oc_map versions;                    /* by domain */
  const struct oc_onnx_opsets *outer; /* a function falls back on the model's */
} oc_onnx_opsets;

/* A graph or a function body that is being read. */
typedef struct oc_onnx_body {
  oc_onnx *reader;
  oc_linker scope;
  oc_arena *arena;       /* for the whole body */
  oc_arena *item, *attr; /* reset for each node or tensor, and for each attribute */
  const oc_onnx_opsets *opsets;
  const oc_attr *given;    /* in a function: the attributes of its call, */
  const oc_attr *defaults; /* and those that stand in for missing ones */
  int depth;
  size_t constants, other_ops; /* so far, for naming nodes */
} oc_onnx_body;

/* onnx_graph.c */
oc_onnx_opsets oc_onnx_import(oc_arena *arena, OcOnnx__OperatorSetIdProto **imports, size_t count);
/* `outer` gives the reader, arena, opsets and attributes; and names, if its scope has a graph. */
oc_graph *oc_onnx_graph(oc_onnx_body *outer, oc_bytes_view message);
const oc_graph *oc_onnx_function(oc_onnx_body *caller, oc_function *function, const oc_attr *attrs);

/* onnx_node.c */
void oc_onnx_nodes(oc_onnx_body *body, oc_parts nodes);
const char *oc_onnx_domain(const char *domain);
const char *oc_onnx_function_key(oc_arena *arena, const char *domain, const char *name,
                                 const char *overload);

/* onnx_attr.c: false, with nothing read into *out, on meeting a subgraph unless `with_graphs`. */
bool oc_onnx_attrs(const oc_attr **out, oc_onnx_body *body, oc_parts attrs, bool with_graphs);

/* onnx_tensor.c */
const oc_tensor *oc_onnx_tensor(oc_onnx *reader, oc_arena *arena, const OcOnnx__TensorProto *proto);
const oc_tensor *oc_onnx_sparse(oc_onnx *reader, oc_arena *arena,
                                const OcOnnx__SparseTensorProto *proto);
oc_declared oc_onnx_type(oc_onnx *reader, oc_arena *arena, const OcOnnx__TypeProto *proto);

#endif
