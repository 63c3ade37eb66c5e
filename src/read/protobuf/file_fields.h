/* The fields of a protobuf that may still be on disk, found without reading their values. */
#ifndef OC_PROTOBUF_FILE_FIELDS_H
#define OC_PROTOBUF_FILE_FIELDS_H

#include "read/common/file.h"
#include "read/protobuf/wire.h"

/* Offsets in a file. `end` is not included. */
typedef struct oc_range {
  uint64_t start, end;
} oc_range;

static inline uint64_t oc_range_size(oc_range range) { return range.end - range.start; }

static inline oc_range oc_whole_range(const oc_file *file) {
  return (oc_range){0, oc_file_size(file)};
}

typedef struct oc_file_field {
  uint32_t number;
  ProtobufCWireType type;
  oc_range value;
} oc_file_field;

/* As oc_wire_next(). */
oc_wire_status oc_file_next_field(oc_file_field *out, oc_file *file, oc_range *rest);

/* The first `count` bytes of a range, or all of it if it is shorter. Valid until the next peek. */
oc_bytes_view oc_peek_range(oc_file *file, oc_range range, size_t count);

#endif
