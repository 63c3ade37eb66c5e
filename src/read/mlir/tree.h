/* The ops of a file as a tree, with their attributes still unread. */
#ifndef OC_MLIR_TREE_H
#define OC_MLIR_TREE_H

#include "graph/tensor.h"

typedef struct oc_mlir_value {
  const char *name;       /* "%x" for the first of a group, then "%x#1"; NULL if it has none */
  const oc_tensor *type;  /* NULL if the text does not say */
  const char *dictionary; /* where a function argument's attributes start, or NULL */
} oc_mlir_value;

typedef struct oc_mlir_block {
  OC_LIST(oc_mlir_value) arguments;
  OC_LIST(struct oc_mlir_op *) ops;
} oc_mlir_block;

typedef OC_LIST(oc_mlir_block) oc_mlir_region;

typedef struct oc_mlir_op {
  const char *name; /* with its dialect */
  const char *at;
  size_t line;
  OC_LIST(oc_mlir_value) results;
  OC_LIST(const char *) operands;
  OC_LIST(const char *) dictionaries; /* where each starts */
  OC_LIST(oc_mlir_region) regions;
  const char *symbol;  /* in a custom form: a function's name, or a call's callee */
  const char *literal; /* in a custom form: where a constant's value starts */
  bool is_private, branches;
} oc_mlir_op;

#endif
