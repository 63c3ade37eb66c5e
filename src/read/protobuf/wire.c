#include "read/protobuf/wire.h"

#include <string.h>

enum {
  LONGEST_VARINT = 10, /* bytes */
  LONGEST_LENGTH = 5,  /* bytes of the varint before a length-prefixed value */
  MORE = 0x80,         /* a varint's byte has this bit unless it is the last, and seven of value */
  TYPE_BITS = 3,       /* a tag is the field's number, then its wire type */
  END_OF_GROUP = 4,    /* a wire type */
  LAST_FIELD_NUMBER = (1 << 29) - 1,
};

static inline oc_wire_status take_varint(uint64_t *out, oc_bytes_view *rest) {
  if (rest->size && rest->data[0] < MORE) { /* most tags and lengths */
    *out = rest->data[0];
    *rest = oc_after(*rest, 1);
    return OC_WIRE_OK;
  }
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

static inline oc_wire_status take_tag(oc_wire_field *out, oc_bytes_view *rest) {
  uint64_t tag = 0;
  oc_wire_status status = take_varint(&tag, rest);
  if (status != OC_WIRE_OK) return status;
  uint64_t number = tag >> TYPE_BITS;
  if (number == 0 || number > LAST_FIELD_NUMBER) return OC_WIRE_INVALID;
  out->number = (uint32_t)number;
  out->type = (ProtobufCWireType)(tag & ((1 << TYPE_BITS) - 1));
  return OC_WIRE_OK;
}

static inline oc_wire_status take_value(oc_wire_field *out, oc_bytes_view *rest) {
  uint64_t size = 0;
  oc_wire_status status = take_size(&size, out->type, rest);
  if (status != OC_WIRE_OK) return status;
  out->size = size;
  out->value = oc_first(*rest, size);
  *rest = oc_after(*rest, out->value.size);
  return size == out->value.size ? OC_WIRE_OK : OC_WIRE_CUT;
}

/* Its value is all up to and including the tag that ends it. Groups may nest. */
__attribute__((noinline)) static oc_wire_status take_group(oc_wire_field *out,
                                                           oc_bytes_view *rest) {
  oc_bytes_view start = *rest;
  oc_wire_field inner = {0};
  for (size_t depth = 1; depth > 0;) {
    oc_wire_status status = take_tag(&inner, rest);
    if (status != OC_WIRE_OK) return status;
    if (inner.type == OC_WIRE_GROUP)
      depth++;
    else if ((int)inner.type == END_OF_GROUP)
      depth--;
    else
      status = take_value(&inner, rest);
    if (status != OC_WIRE_OK) return status;
  }
  out->size = start.size - rest->size;
  out->value = oc_first(start, out->size);
  return inner.number == out->number ? OC_WIRE_OK : OC_WIRE_INVALID;
}

oc_wire_status oc_wire_next(oc_wire_field *out, oc_bytes_view *rest) {
  *out = (oc_wire_field){.value = {rest->data, 0}};
  oc_wire_status status = take_tag(out, rest);
  if (status != OC_WIRE_OK) return status;
  if (out->type == OC_WIRE_GROUP) return take_group(out, rest);
  return take_value(out, rest);
}

bool oc_find_field(oc_bytes_view *out, oc_bytes_view message, uint32_t number,
                   ProtobufCWireType type) {
  oc_wire_field field;
  while (oc_wire_next(&field, &message) == OC_WIRE_OK) {
    *out = field.value;
    if (field.number == number) return field.type == type;
  }
  return false;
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

/* Returns the number of bytes written. */
static inline size_t write_varint(uint8_t *out, uint64_t value) {
  size_t size = 0;
  for (; value >= MORE; value >>= 7) out[size++] = (uint8_t)(value | MORE);
  out[size++] = (uint8_t)value;
  return size;
}

void oc_wire_put_varint(oc_wire_writer *writer, uint64_t value) {
  writer->bytes.count += write_varint(room(writer, LONGEST_VARINT), value);
}

void oc_wire_put_tag(oc_wire_writer *writer, uint32_t number, ProtobufCWireType type) {
  oc_wire_put_varint(writer, (uint64_t)number << TYPE_BITS | type);
}

size_t oc_wire_write_start(uint8_t *out, uint32_t number) {
  uint64_t tag = (uint64_t)number << TYPE_BITS | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
  return write_varint(out, tag) + LONGEST_LENGTH;
}

/* The length is padded to its longest form, so that nothing after it has to move. */
void oc_wire_write_length(uint8_t *value, size_t length) {
  uint8_t *prefix = value - LONGEST_LENGTH;
  for (int i = 0; i < LONGEST_LENGTH; i++) {
    prefix[i] = (uint8_t)(length | MORE);
    length >>= 7;
  }
  prefix[LONGEST_LENGTH - 1] &= MORE - 1;
}

size_t oc_wire_open(oc_wire_writer *writer, uint32_t number) {
  writer->bytes.count += oc_wire_write_start(room(writer, OC_WIRE_LONGEST_START), number);
  return writer->bytes.count;
}

void oc_wire_close(oc_wire_writer *writer, size_t start) {
  oc_wire_write_length(writer->bytes.items + start, writer->bytes.count - start);
}
