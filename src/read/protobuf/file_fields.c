#include "read/protobuf/file_fields.h"

oc_bytes_view oc_peek_range(oc_file *file, oc_range range, size_t count) {
  if (count > oc_range_size(range)) count = (size_t)oc_range_size(range);
  return oc_file_peek(file, range.start, count);
}

/* `start` is the first bytes of `rest`. */
static oc_wire_status parse_field(oc_file_field *out, oc_bytes_view start, oc_range rest) {
  oc_wire_field field;
  oc_bytes_view ahead = start;
  oc_wire_status status = oc_wire_next(&field, &ahead);
  uint64_t value_start = rest.start + (uint64_t)(field.value.data - start.data);
  *out = (oc_file_field){field.number, field.type, {value_start, value_start}};
  if (status == OC_WIRE_INVALID || (status == OC_WIRE_CUT && !field.size)) return status;
  if (field.size > rest.end - value_start) {
    out->value.end = rest.end;
    return OC_WIRE_CUT;
  }
  out->value.end = value_start + field.size;
  return OC_WIRE_OK;
}

oc_wire_status oc_file_next_field(oc_file_field *out, oc_file *file, oc_range *rest) {
  oc_bytes_view start = oc_peek_range(file, *rest, OC_WIRE_LONGEST_START);
  oc_wire_status status = parse_field(out, start, *rest);
  /* A group has no length, so it is read until its end is found. */
  while (status == OC_WIRE_CUT && out->type == OC_WIRE_GROUP && start.size < oc_range_size(*rest)) {
    start = oc_peek_range(file, *rest, 2 * start.size);
    status = parse_field(out, start, *rest);
  }
  if (status == OC_WIRE_OK) rest->start = out->value.end;
  return status;
}
