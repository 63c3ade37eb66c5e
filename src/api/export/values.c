#include "api/export/values.h"

static void put_shape(oc_document *document, const oc_declared *declared) {
  const oc_tensor *tensor = declared->tensor;
  oc_open_list(document, "shape");
  for (int i = 0; i < tensor->rank; i++) {
    const char *name = declared->dim_names ? declared->dim_names[i] : NULL;
    if (name && tensor->dims[i] < 0)
      oc_put_text(document, NULL, name);
    else
      oc_put_integer(document, NULL, tensor->dims[i]);
  }
  oc_close_list(document);
}

static void put_element(oc_document *document, oc_element element) {
  if (element.kind == OC_INTEGER) oc_put_integer(document, NULL, element.integer);
  if (element.kind == OC_REAL) oc_put_real(document, NULL, element.real);
  if (element.kind != OC_DIM) return;
  oc_open_object(document, NULL);
  oc_put_integer(document, "dim", OC_UNKNOWN_DIM);
  oc_close_object(document);
}

static void put_tensor(oc_document *document, const char *key, const oc_tensor *tensor) {
  oc_open_object(document, key);
  oc_put_declared(document, &(oc_declared){.tensor = tensor});
  oc_close_object(document);
}

void oc_put_declared(oc_document *document, const oc_declared *declared) {
  if (!declared || !declared->tensor) return;
  const oc_tensor *tensor = declared->tensor;
  oc_put_text(document, "dtype", oc_dtype_about(tensor->dtype)->name);
  if (tensor->absent) oc_put_flag(document, "absent", true);
  if (tensor->rank != OC_UNKNOWN_RANK) put_shape(document, declared);
  if (tensor->strides) {
    oc_open_list(document, "strides");
    for (int i = 0; i < tensor->rank; i++) oc_put_integer(document, NULL, tensor->strides[i]);
    oc_close_list(document);
  }
  if (tensor->value) {
    oc_open_list(document, "value");
    for (uint32_t i = 0; i < tensor->value_count; i++) put_element(document, tensor->value[i]);
    oc_close_list(document);
  }
  if (!tensor->held_count) return;
  oc_open_list(document, "holds");
  for (uint32_t i = 0; i < tensor->held_count; i++) put_tensor(document, NULL, tensor->held[i]);
  oc_close_list(document);
}

static void put_attr(const oc_attr_writer *writer, const char *key, const oc_attr *attr);

static void put_list(const oc_attr_writer *writer, const char *key, const oc_attr *list) {
  oc_open_list(writer->document, key);
  for (size_t i = 0; i < list->count; i++)
    if (list->kind == OC_ATTR_INTEGERS)
      oc_put_integer(writer->document, NULL, list->integers[i]);
    else if (list->kind == OC_ATTR_REALS)
      oc_put_real(writer->document, NULL, list->reals[i]);
    else
      put_attr(writer, NULL, list->items[i]);
  oc_close_list(writer->document);
}

static void put_attr(const oc_attr_writer *writer, const char *key, const oc_attr *attr) {
  oc_document *document = writer->document;
  switch (attr->kind) {
  case OC_ATTR_INTEGER: oc_put_integer(document, key, attr->integer); break;
  case OC_ATTR_REAL: oc_put_real(document, key, attr->real); break;
  case OC_ATTR_BOOLEAN: oc_put_flag(document, key, attr->integer != 0); break;
  case OC_ATTR_TENSOR: put_tensor(document, key, attr->tensor); break;
  case OC_ATTR_GRAPH: writer->put_graph(writer->context, key, attr->graph); break;
  case OC_ATTR_INTEGERS:
  case OC_ATTR_REALS:
  case OC_ATTR_LIST: put_list(writer, key, attr); break;
  case OC_ATTR_TEXT: /* it may hold a NUL */
    lua_pushlstring(writer->L, attr->text, attr->count);
    oc_put_lua_value(document, key);
    break;
  case OC_ATTR_TABLE:
    oc_open_object(document, key);
    oc_put_attrs(writer, "fields", attr);
    oc_close_object(document);
    break;
  }
}

void oc_put_attrs(const oc_attr_writer *writer, const char *key, const oc_attr *attrs) {
  oc_open_object(writer->document, key);
  for (size_t i = 0; i < attrs->count; i++)
    put_attr(writer, attrs->fields[i].name, attrs->fields[i].value);
  oc_close_object(writer->document);
}
