/* What the code for any protobuf must know of one schema, beside its descriptors. */
#ifndef OC_PROTOBUF_SCHEMA_H
#define OC_PROTOBUF_SCHEMA_H

#include <protobuf-c/protobuf-c.h>

typedef struct oc_schema {
  const ProtobufCMessageDescriptor *node;
  const ProtobufCMessageDescriptor *tensor;
  uint32_t element_fields;       /* a bit for each field of `tensor` that holds elements */
  const char *const *node_lines; /* how a node starts in text format; the list ends in NULL */
} oc_schema;

#endif
