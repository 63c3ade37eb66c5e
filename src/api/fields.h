/* The fields of the API's structs, by name. opcost_fields() lists them. */
#ifndef OC_API_FIELDS_H
#define OC_API_FIELDS_H

#include "base/guard.h"

/* Fails if nodes have no such field. */
const opcost_field *oc_node_field(oc_guard *guard, const char *name);

/* The size of the field's C type. */
size_t oc_field_size(const opcost_field *field);

static inline const void *oc_field_value(const opcost_field *field, const void *record) {
  return (const char *)record + field->offset;
}

#endif
