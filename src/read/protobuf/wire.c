#include "read/protobuf/wire.h"

#include <string.h>

enum {
  LONGEST_VARINT = 10, /* bytes */
  LONGEST_LENGTH = 5,  /* bytes of the varint before a length-prefixed value */
  MORE = 0x80,         /* a varint's byte has this bit unless it is the last, and seven of value */
  TYPE_BITS = 3,       /* a tag is the field's number, then its wire type */
  LAST_FIELD_NUMBER = (1 << 29) - 1,
};

static inline oc_wire_status take_varint(uint64_t *out, oc_bytes_view *rest) {
  *out = 0;
  for (size_t i = 0; i < LONGEST_VARINT; i++) {
    if (i == rest->size) return OC_WIRE_CUT;
    *out |= (uint64_t)(rest->data[i] & (MORE - 1)) << 7 * i;
    if (rest->data[i] & MORE) continue;
    *rest = oc_after(*rest, i + 1);
    return OC_WIRE_OK;
  }
  return OC_WIRE_INVALID;
}

static inline oc_wire_status take_size(uint64_t *out, ProtobufCWireType type, oc_bytes_view *rest) {
  switch (type) {
  case PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED: return take_varint(out, rest);
  case PROTOBUF_C_WIRE_TYPE_32BIT: *out = sizeof(uint32_t); return OC_WIRE_OK;
  case PROTOBUF_C_WIRE_TYPE_64BIT: *out = sizeof(uint64_t); return OC_WIRE_OK;
  case PROTOBUF_C_WIRE_TYPE_VARINT: {
    oc_bytes_view ahead = *rest;
    oc_wire_status status = take_varint(out, &ahead);
    *out = rest->size - ahead.size;
    return status;
  }
  default: return OC_WIRE_INVALID;
  }
}

oc_wire_status oc_wire_next(oc_wire_field *out, oc_bytes_view *rest) {
  uint64_t tag = 0;
  *out = (oc_wire_field){.value = {rest->data, 0}};
  oc_wire_status status = take_varint(&tag, rest);
  if (status != OC_WIRE_OK) return status;
  uint64_t number = tag >> TYPE_BITS;
  if (number == 0 || number > LAST_FIELD_NUMBER) return OC_WIRE_INVALID;
  out->number = (uint32_t)number;
  out->type = (ProtobufCWireType)(tag & ((1 << TYPE_BITS) - 1));
  uint64_t size = 0;
  status = take_size(&size, out->type, rest);
  if (status != OC_WIRE_OK) return status;
  out->value = oc_first(*rest, size);
  *rest = oc_after(*rest, out->value.size);
  return size == out->value.size ? OC_WIRE_OK : OC_WIRE_CUT;
}

/* Our schemas have no fixed-width integers. */
ProtobufCWireType oc_wire_type(ProtobufCType type) {
  switch (type) {
  case PROTOBUF_C_TYPE_FLOAT: return PROTOBUF_C_WIRE_TYPE_32BIT;
  case PROTOBUF_C_TYPE_DOUBLE: return PROTOBUF_C_WIRE_TYPE_64BIT;
  case PROTOBUF_C_TYPE_STRING:
  case PROTOBUF_C_TYPE_BYTES:
  case PROTOBUF_C_TYPE_MESSAGE: return PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
  default: return PROTOBUF_C_WIRE_TYPE_VARINT;
  }
}

static inline uint8_t *room(oc_wire_writer *writer, size_t size) {
  if (writer->bytes.count + size > writer->bytes.capacity)
    OC_RESERVE(writer->arena, writer->bytes, writer->bytes.count + size);
  return writer->bytes.items + writer->bytes.count;
}

void oc_wire_put(oc_wire_writer *writer, const void *bytes, size_t size) {
  if (size) memcpy(room(writer, size), bytes, size);
  writer->bytes.count += size;
}

void oc_wire_put_varint(oc_wire_writer *writer, uint64_t value) {
  uint8_t *at = room(writer, LONGEST_VARINT);
  for (; value >= MORE; value >>= 7) *at++ = (uint8_t)(value | MORE);
  *at++ = (uint8_t)value;
  writer->bytes.count = (size_t)(at - writer->bytes.items);
}

void oc_wire_put_tag(oc_wire_writer *writer, uint32_t number, ProtobufCWireType type) {
  oc_wire_put_varint(writer, (uint64_t)number << TYPE_BITS | type);
}

size_t oc_wire_open(oc_wire_writer *writer, uint32_t number) {
  oc_wire_put_tag(writer, number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
  room(writer, LONGEST_LENGTH);
  writer->bytes.count += LONGEST_LENGTH;
  return writer->bytes.count;
}

/* The length is padded to its longest form, so that nothing after it has to move. */
void oc_wire_close(oc_wire_writer *writer, size_t start) {
  uint8_t *prefix = writer->bytes.items + start - LONGEST_LENGTH;
  size_t length = writer->bytes.count - start;
  for (int i = 0; i < LONGEST_LENGTH; i++) {
    prefix[i] = (uint8_t)(length | MORE);
    length >>= 7;
  }
  prefix[LONGEST_LENGTH - 1] &= MORE - 1;
}
