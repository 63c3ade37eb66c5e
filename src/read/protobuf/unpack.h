/* Protobuf messages to protobuf-c's structs.
 *
 * protobuf-c copies every field, has no depth limit and fails without a reason. So a scan, driven
 * by its descriptors, first checks a message and writes out only what is to be unpacked: no unknown
 * field, no large payload, and none of the fields that the caller takes one by one. */
#ifndef OC_UNPACK_H
#define OC_UNPACK_H

#include "read/common/bytes.h"
#include "read/common/file.h"
#include "read/protobuf/schema.h"
#include "read/protobuf/wire.h"

typedef struct oc_decoder {
  oc_guard *guard;
  oc_arena *scratch;
  oc_file *file; /* that every message is a part of */
  const oc_schema *schema;
  oc_wire_writer kept;
} oc_decoder;

oc_decoder oc_decoder_new(oc_arena *scratch, oc_file *file, const oc_schema *schema);

/* A child arena for unpacked messages, with a cap on its size. */
oc_arena *oc_message_arena(oc_arena *parent);

/* The occurrences of a length-prefixed field. Start one as OC_PARTS(Struct, member). */
typedef struct oc_parts {
  size_t member;
  uint32_t number;
  size_t count;
  oc_bytes_view span; /* from the start of the first to the end of the last */
  oc_bytes_view last; /* the value that counts if the field is not repeated; or no bytes */
} oc_parts;
#define OC_PARTS(type, name) ((oc_parts){.member = offsetof(type, name)})

/* The struct lives in `arena`. `aside` is NULL or a list that ends in NULL: those fields are
 * missing from the struct, and are filled in there instead. */
void *oc_unpack(oc_decoder *decoder, oc_arena *arena, const ProtobufCMessageDescriptor *type,
                oc_bytes_view message, oc_parts *const *aside);
#define OC_ASIDE(...) ((oc_parts *const[]){__VA_ARGS__, NULL})

/* Only checks a message and fills in `aside`, which is much faster than unpacking it. */
void oc_split(oc_decoder *decoder, const ProtobufCMessageDescriptor *type, oc_bytes_view message,
              oc_parts *const *aside);

/* Takes the next occurrence off `parts`; false at the end. */
bool oc_next_part(oc_bytes_view *out, oc_parts *parts);
/* All occurrences as one, since protobuf merges a message that is not repeated and comes twice.
 * The result lasts as long as the decoder's scratch arena. */
oc_bytes_view oc_merged_parts(oc_decoder *decoder, oc_parts parts);

#endif
