/* The ops of a file as a tree, with their attributes and locations still unread. */
#ifndef OC_MLIR_TREE_H
#define OC_MLIR_TREE_H

#include "read/mlir/parser.h"

typedef OC_LIST(const oc_tensor *) oc_mlir_types;

typedef struct oc_mlir_value {
  const char *name;       /* "%x" for the first of a group, then "%x#1"; NULL if it has none */
  const oc_tensor *type;  /* NULL if the text does not say */
  const char *dictionary; /* where an argument's attributes start, or NULL */
  const char *location;   /* where an argument's location starts, or NULL */
} oc_mlir_value;

typedef struct oc_mlir_block {
  OC_LIST(oc_mlir_value) arguments;
  OC_LIST(struct oc_mlir_op *) ops;
} oc_mlir_block;

typedef OC_LIST(oc_mlir_block) oc_mlir_region;

/* An attribute of an op: its value, or else where that starts and how it is read. */
typedef struct oc_mlir_op_attr {
  const char *name; /* NULL if the value is a table, whose fields are the attributes */
  const oc_attr *value;
  const char *at;
  oc_mlir_attr_reader *read;
} oc_mlir_op_attr;

typedef struct oc_mlir_op {
  const char *name;                      /* with its dialect */
  const struct oc_mlir_dialect *dialect; /* never NULL */
  const struct oc_mlir_form *form;       /* never NULL */
  const char *at;
  size_t line;
  const char *location; /* where it starts, or NULL */
  OC_LIST(oc_mlir_value) results;
  OC_LIST(const char *) operands;
  OC_LIST(oc_mlir_op_attr) attrs;
  OC_LIST(oc_mlir_region) regions;
  bool branches; /* to other blocks */
} oc_mlir_op;

#endif
