/* Attribute values. They are interned and never change. */
#ifndef OC_ATTR_H
#define OC_ATTR_H

#include "graph/tensor.h"

struct oc_graph;

/* A dtype is the text of its name, and a shape is a tensor of unknown dtype. */
typedef enum oc_attr_kind {
  OC_ATTR_INTEGER,
  OC_ATTR_REAL,
  OC_ATTR_BOOLEAN,
  OC_ATTR_TEXT,
  OC_ATTR_TENSOR,
  OC_ATTR_GRAPH,
  OC_ATTR_INTEGERS,
  OC_ATTR_REALS,
  OC_ATTR_LIST,
  OC_ATTR_TABLE
} oc_attr_kind;

typedef struct oc_field {
  const char *name; /* interned */
  const struct oc_attr *value;
} oc_field;

typedef struct oc_attr {
  oc_attr_kind kind;
  size_t count; /* bytes of a text; items of a list or a table */
  union {
    int64_t integer; /* also a boolean */
    double real;
    const char *text; /* ends in a NUL once interned */
    const oc_tensor *tensor;
    const struct oc_graph *graph;
    const int64_t *integers;
    const double *reals;
    const struct oc_attr *const *items;
    const oc_field *fields;
  };
} oc_attr;

/* Copies the draft's array or text. The tensors, items and fields in it are interned already. */
const oc_attr *oc_attr_intern(oc_pool *pool, const oc_attr *draft);
const oc_attr *oc_attr_string(oc_pool *pool, const char *string);
/* Sorts the fields by name, so that their order makes no difference. */
const oc_attr *oc_attr_table(oc_pool *pool, oc_field *fields, size_t count);

/* NULL if the table is NULL or has no such field. */
const oc_attr *oc_attr_find(const oc_attr *table, const char *name);

/* Whether an attribute is or holds a graph. It may be NULL. */
bool oc_attr_has_graph(const oc_attr *attr);

#endif
