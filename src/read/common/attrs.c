#include "read/common/attrs.h"

#include <string.h>

const oc_attr *oc_integer_attr(oc_pool *pool, int64_t value) {
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_INTEGER, .integer = value});
}

const oc_attr *oc_real_attr(oc_pool *pool, double value) {
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_REAL, .real = value});
}

const oc_attr *oc_boolean_attr(oc_pool *pool, bool value) {
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_BOOLEAN, .integer = value});
}

const oc_attr *oc_text_attr(oc_pool *pool, const void *text, size_t size) {
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_TEXT, size, .text = text});
}

const oc_attr *oc_tensor_attr(oc_pool *pool, const oc_tensor *tensor) {
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_TENSOR, .tensor = tensor});
}

const oc_attr *oc_draft_attr(oc_pool *pool, oc_tensor draft) {
  return oc_tensor_attr(pool, oc_tensor_intern(pool, &draft));
}

const oc_attr *oc_dtype_attr(oc_pool *pool, oc_dtype dtype) {
  return oc_attr_string(pool, oc_dtype_about(dtype)->name);
}

const oc_attr *oc_graph_attr(oc_pool *pool, const oc_graph *graph) {
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_GRAPH, .graph = graph});
}

const oc_attr *oc_integers_attr(oc_pool *pool, const int64_t *values, size_t count) {
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_INTEGERS, count, .integers = values});
}

const oc_attr *oc_floats_attr(oc_pool *pool, oc_arena *scratch, const float *values, size_t count) {
  double *reals = OC_NEW(scratch, double, count);
  for (size_t i = 0; i < count; i++) reals[i] = values[i];
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_REALS, count, .reals = reals});
}

const oc_attr *oc_list_attr(oc_pool *pool, const oc_attr_list *list) {
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_LIST, list->count, .items = list->items});
}

static bool all_are(const oc_attr_list *list, oc_attr_kind kind) {
  for (size_t i = 0; i < list->count; i++)
    if (list->items[i]->kind != kind) return false;
  return true;
}

const oc_attr *oc_array_or_list_attr(oc_pool *pool, oc_arena *scratch, const oc_attr_list *list) {
  if (all_are(list, OC_ATTR_INTEGER)) {
    int64_t *integers = OC_NEW(scratch, int64_t, list->count);
    for (size_t i = 0; i < list->count; i++) integers[i] = list->items[i]->integer;
    return oc_integers_attr(pool, integers, list->count);
  }
  if (!all_are(list, OC_ATTR_REAL)) return oc_list_attr(pool, list);
  double *reals = OC_NEW(scratch, double, list->count);
  for (size_t i = 0; i < list->count; i++) reals[i] = list->items[i]->real;
  return oc_attr_intern(pool, &(oc_attr){OC_ATTR_REALS, list->count, .reals = reals});
}

void oc_add_field(oc_pool *pool, oc_arena *scratch, oc_fields *fields, const char *name,
                  const oc_attr *value) {
  if (value) *OC_PUSH(scratch, *fields) = (oc_field){oc_intern_string(pool, name), value};
}

const oc_attr *oc_table_or_null(oc_pool *pool, oc_fields *fields) {
  return fields->count ? oc_attr_table(pool, fields->items, fields->count) : NULL;
}

const char *oc_attr_text(const oc_attr *table, const char *name) {
  const oc_attr *attr = oc_attr_find(table, name);
  if (!attr || attr->kind != OC_ATTR_TEXT) return NULL;
  return attr->text;
}

bool oc_is_op_key(oc_field field) {
  if (field.value->kind != OC_ATTR_INTEGER) return false;
  return strcmp(field.name, "__op_key") == 0 || strcmp(field.name, "op_key") == 0;
}
