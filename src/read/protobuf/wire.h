/* Protobuf's wire format, one field at a time. */
#ifndef OC_WIRE_H
#define OC_WIRE_H

#include "base/arena.h"
#include "read/common/bytes.h"

#include <protobuf-c/protobuf-c.h>

/* protobuf-c has no name for this wire type. No schema of ours has a group, so one is skipped. */
#define OC_WIRE_GROUP ((ProtobufCWireType)3)

enum { OC_WIRE_LONGEST_START = 20 }; /* bytes of a tag and a number or length */

typedef struct oc_wire_field {
  uint32_t number;
  ProtobufCWireType type;
  oc_bytes_view value; /* as encoded, less the tag and the length */
  uint64_t size;       /* of the whole value, even if it is cut; 0 if that is not known */
} oc_wire_field;

typedef enum oc_wire_status { OC_WIRE_OK, OC_WIRE_CUT, OC_WIRE_INVALID } oc_wire_status;

/* Takes a field off the front of `rest`, and touches no byte of a length-prefixed value.
 * After OC_WIRE_CUT, *out has as much of the value as there is. */
oc_wire_status oc_wire_next(oc_wire_field *out, oc_bytes_view *rest);

/* The value of the first field of that number; false if it is missing or of another type. */
bool oc_find_field(oc_bytes_view *out, oc_bytes_view message, uint32_t number,
                   ProtobufCWireType type);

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

/* The same in memory that the caller holds. The first needs room for OC_WIRE_LONGEST_START bytes,
 * and returns how many it took. The second is given the address that follows those. */
size_t oc_wire_write_start(uint8_t *out, uint32_t number);
void oc_wire_write_length(uint8_t *value, size_t length);

#endif
