/* The state that the parts of the ONNX reader share. */
#ifndef OC_ONNX_READER_H
#define OC_ONNX_READER_H

#include "graph/linker.h"
#include "read/common/functions.h"
#include "read/onnx/external.h"
#include "read/onnx/opsets.h"
#include "read/protobuf/unpack.h"

typedef struct oc_onnx {
  oc_program *program;
  oc_decoder decoder;
  oc_external external;
  oc_library library;
  oc_map attrs, types; /* caches of oc_field and oc_declared */
  bool zero_is_open;   /* a declared dim of 0 stands for one that is not fixed */
} oc_onnx;

/* A graph or a function body that is being read. */
typedef struct oc_onnx_body {
  oc_onnx *reader;
  oc_linker linker;
  oc_arena *arena;       /* for the whole body */
  oc_arena *item, *attr; /* reset for each node or tensor, and for each attribute */
  const oc_onnx_opsets *opsets;
  const oc_attr *call_attrs; /* in a function: the attributes of its call, */
  const oc_attr *defaults;   /* and those that stand in for missing ones */
  int depth;
  size_t constants, other_ops; /* so far, for naming nodes */
} oc_onnx_body;

#endif
