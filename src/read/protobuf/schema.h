/* What the code for any protobuf must know of one schema, beside its descriptors. */
#ifndef OC_PROTOBUF_SCHEMA_H
#define OC_PROTOBUF_SCHEMA_H

#include "graph/dtype.h"

#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

/* Bytes kept of one `bytes` field, or of the elements of one tensor. */
enum { OC_MAX_PAYLOAD = 16 * 1024 };

typedef struct oc_schema {
  const ProtobufCMessageDescriptor *node;
  const ProtobufCMessageDescriptor *tensor;
  uint32_t element_fields;              /* a bit for each field of `tensor` that holds elements */
  uint32_t dtype_field;                 /* of `tensor`, */
  oc_dtype (*dtype_of)(int64_t number); /* and what its number means */
  const char *const *node_lines; /* how a node starts in text format; the list ends in NULL */
} oc_schema;

static inline bool oc_holds_elements(const oc_schema *schema,
                                     const ProtobufCMessageDescriptor *type, uint32_t number) {
  enum { FIELD_BITS = 32 };
  return type == schema->tensor && number < FIELD_BITS && (schema->element_fields >> number & 1);
}

/* NULL for a field that the schema lacks. Most messages number their first fields with no gap. */
static inline const ProtobufCFieldDescriptor *oc_field_of(const ProtobufCMessageDescriptor *type,
                                                          uint32_t number) {
  if (number <= type->n_fields && type->fields[number - 1].id == number)
    return &type->fields[number - 1];
  return protobuf_c_message_descriptor_get_field(type, number);
}

#endif
