/* The state that the readers of TensorFlow's protobufs share. */
#ifndef OC_TENSORFLOW_READER_H
#define OC_TENSORFLOW_READER_H

#include "read/common/functions.h"
#include "read/common/reading.h"
#include "read/protobuf/schema.h"
#include "read/protobuf/unpack.h"

/* A graph or a function body that is being read. */
typedef struct oc_tf_body {
  struct oc_tf *reader;
  oc_graph *graph;
  oc_arena *arena;           /* for the whole body */
  oc_arena *item, *attr;     /* reset for each node, and for each attribute */
  oc_map nodes, arguments;   /* indices by name */
  const oc_attr *call_attrs; /* in a function: the attributes of its call, */
  const oc_attr *defaults;   /* and those that stand in for missing ones */
  int depth;
  bool uncacheable; /* the attribute being read depends on more than its bytes */
} oc_tf_body;

typedef struct oc_tf {
  oc_program *program;
  oc_decoder decoder;
  oc_library library;
  oc_map attrs;       /* a cache of oc_field */
  oc_map attr_sets;   /* a cache of all the attributes of a node */
  oc_map nodes_by_op; /* see node_of_op() */
  int producer;       /* the GraphDef's version */
  oc_tf_body main;
} oc_tf;

extern const oc_schema oc_tf_schema;

/* Starts the program's main graph. */
oc_tf *oc_tf_new(oc_reading *reading);

/* Starts a graph. `depth` counts the graphs around it. */
oc_tf_body oc_tf_body_within(oc_tf *reader, oc_arena *parent, const char *name, int depth);

#endif
