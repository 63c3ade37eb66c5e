/* Tensors and attributes as a graph table has them. */
#ifndef OC_EXPORT_VALUES_H
#define OC_EXPORT_VALUES_H

#include "api/document.h"

/* The dtype, shape, value and held tensors, into the object that is open. */
void oc_put_declared(oc_document *document, const oc_declared *declared);

typedef struct oc_attr_writer {
  oc_document *document;
  lua_State *L;
  void (*put_graph)(void *context, const char *key, const oc_graph *graph);
  void *context;
} oc_attr_writer;

/* A table of attributes, as an object. */
void oc_put_attrs(const oc_attr_writer *writer, const char *key, const oc_attr *attrs);

#endif
