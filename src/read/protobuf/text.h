/* Protobuf's text format, for any message that has a descriptor. */
#ifndef OC_TEXT_H
#define OC_TEXT_H

#include "base/arena.h"
#include "read/common/bytes.h"

#include <protobuf-c/protobuf-c.h>

/* The same message in wire format, less the fields that the schema lacks. An error starts with
 * line and column. */
oc_bytes_view oc_text_to_wire(oc_arena *arena, const ProtobufCMessageDescriptor *type,
                              oc_bytes_view text);

/* Takes a field of any name off the front of `text`. False if it does not start with one. */
bool oc_skip_text_field(oc_arena *arena, oc_bytes_view *text);

#endif
