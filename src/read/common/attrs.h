/* Short ways to intern attribute values. */
#ifndef OC_READ_ATTRS_H
#define OC_READ_ATTRS_H

#include "graph/graph.h"

const oc_attr *oc_integer_attr(oc_pool *pool, int64_t value);
const oc_attr *oc_real_attr(oc_pool *pool, double value);
const oc_attr *oc_boolean_attr(oc_pool *pool, bool value);
const oc_attr *oc_text_attr(oc_pool *pool, const void *text, size_t size);
const oc_attr *oc_tensor_attr(oc_pool *pool, const oc_tensor *tensor);
/* Interns the tensor too. */
const oc_attr *oc_draft_attr(oc_pool *pool, oc_tensor draft);
/* Rules see a dtype as the text of its name. */
const oc_attr *oc_dtype_attr(oc_pool *pool, oc_dtype dtype);
const oc_attr *oc_graph_attr(oc_pool *pool, const oc_graph *graph);
const oc_attr *oc_integers_attr(oc_pool *pool, const int64_t *values, size_t count);
const oc_attr *oc_floats_attr(oc_pool *pool, oc_arena *scratch, const float *values, size_t count);

typedef OC_LIST(const oc_attr *) oc_attr_list;
const oc_attr *oc_list_attr(oc_pool *pool, const oc_attr_list *list);
/* The same, but a list of integers only, or of reals only, becomes an array. */
const oc_attr *oc_array_or_list_attr(oc_pool *pool, oc_arena *scratch, const oc_attr_list *list);

/* The fields of a table in the making. Start one zeroed. */
typedef OC_LIST(oc_field) oc_fields;
/* Does nothing if the value is NULL. */
void oc_add_field(oc_pool *pool, oc_arena *scratch, oc_fields *fields, const char *name,
                  const oc_attr *value);
/* NULL if there are no fields, as in a node with no attributes. */
const oc_attr *oc_table_or_null(oc_pool *pool, oc_fields *fields);

/* The text of a table's field; NULL if that is missing or is no text. */
const char *oc_attr_text(const oc_attr *table, const char *name);

/* It is the integer by which TFRT knows an op in a map of measured costs. */
bool oc_is_op_key(oc_field field);

#endif
