/* The parts of the TensorFlow readers. */
#ifndef OC_TF_H
#define OC_TF_H

#include "read/attrs.h"
#include "read/formats.h"
#include "read/graphs.h"
#include "read/memo.h"
#include "read/tensorflow/dtypes.h"
#include "read/unpack.h"
#include "tensorflow.pb-c.h"

/* A graph or a function body that is being read. */
typedef struct oc_tf_body {
  struct oc_tf *reader;
  oc_graph *graph;
  oc_arena *arena;         /* for the whole body */
  oc_arena *item, *attr;   /* reset for each node, and for each attribute */
  oc_map nodes, arguments; /* indices by name */
  const oc_attr *given;    /* in a function: the attributes of its call, */
  const oc_attr *defaults; /* and those that stand in for missing ones */
  int depth;
  bool varies; /* the attribute being read depends on more than its bytes */
} oc_tf_body;

typedef struct oc_tf {
  oc_program *program;
  oc_decoder decoder;
  oc_library library;
  oc_map attrs; /* a memo of oc_field */
  int producer; /* the GraphDef's version */
  oc_tf_body main;
} oc_tf;

/* The attributes of one node. */
typedef struct oc_tf_attrs {
  oc_fields fields;
  const oc_attr *output_shapes, *op_key; /* NULL if it has none */
} oc_tf_attrs;

/* tf_graph.c */
oc_tf *oc_tf_new(oc_reading *reading);
oc_tf_body oc_tf_body_within(oc_tf *reader, oc_arena *parent, const char *name, int depth);
void oc_tf_main_graph(oc_tf *reader, oc_bytes_view graph_def);
/* Fails if nothing makes it. `tensor` is false where a control result will do. */
oc_terminal *oc_tf_add_output(oc_tf_body *body, const char *name, const char *reference,
                              bool tensor);

/* tf_node.c */
void oc_tf_nodes(oc_tf_body *body, oc_parts nodes);
bool oc_tf_is_placeholder(const oc_node *node);
/* For "name", "name:1", "^name" and a function's "name:output:1". False if nothing has the name. */
bool oc_tf_find(oc_terminal *out, const oc_tf_body *body, const char *reference);

/* tf_function.c */
void oc_tf_list_functions(oc_tf *reader, oc_parts libraries);
/* NULL if the library has no such function, or one that cannot be entered. */
const oc_graph *oc_tf_function(oc_tf_body *caller, const char *name, const oc_attr *attrs);

/* tf_attr.c */
oc_tf_attrs oc_tf_read_attrs(oc_tf_body *body, oc_parts entries);
/* NULL for no value. */
const oc_attr *oc_tf_attr(oc_tf_body *body, const OcTf__AttrValue *value);
/* The dtype that an attribute names; OC_UNKNOWN if it is NULL or anything else. */
oc_dtype oc_tf_named_dtype(const oc_attr *attr);

/* tf_tensor.c */
oc_decoder oc_tf_decoder(oc_arena *scratch, oc_file *file);
oc_tensor oc_tf_draft(oc_arena *arena, OcTf__DataType type, const OcTf__TensorShapeProto *shape);
/* A draft with its value, if that is small. */
oc_tensor oc_tf_constant(oc_arena *arena, const OcTf__TensorProto *proto);

#endif
