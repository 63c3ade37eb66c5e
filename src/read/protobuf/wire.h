/* Protobuf's wire format, one field at a time. */
#ifndef OC_WIRE_H
#define OC_WIRE_H

#include "base/arena.h"
#include "read/common/bytes.h"

#include <protobuf-c/protobuf-c.h>

typedef struct oc_wire_field {
  uint32_t number;
  ProtobufCWireType type;
  oc_bytes_view value; /* as encoded, less the tag and the length */
} oc_wire_field;

typedef enum oc_wire_status { OC_WIRE_OK, OC_WIRE_CUT, OC_WIRE_INVALID } oc_wire_status;

/* Takes a field off the front of `rest`, and touches no byte of a length-prefixed value.
 * After OC_WIRE_CUT, *out has as much of the value as there is. */
oc_wire_status oc_wire_next(oc_wire_field *out, oc_bytes_view *rest);

ProtobufCWireType oc_wire_type(ProtobufCType type);

typedef struct oc_wire_writer {
  oc_arena *arena;
  OC_LIST(uint8_t) bytes;
} oc_wire_writer;

void oc_wire_put(oc_wire_writer *writer, const void *bytes, size_t size);
void oc_wire_put_varint(oc_wire_writer *writer, uint64_t value);
void oc_wire_put_tag(oc_wire_writer *writer, uint32_t number, ProtobufCWireType type);

/* A length-prefixed field whose length is yet to be known. Pass what open returns to close. */
size_t oc_wire_open(oc_wire_writer *writer, uint32_t number);
void oc_wire_close(oc_wire_writer *writer, size_t start);

#endif
