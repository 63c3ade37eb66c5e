/* Quick looks at a protobuf in wire format, before anything is unpacked. They take truncated files.
 */
#ifndef OC_PROTOBUF_SURVEY_H
#define OC_PROTOBUF_SURVEY_H

#include "base/guard.h"
#include "read/common/bytes.h"
#include "read/protobuf/file_fields.h"
#include "read/protobuf/schema.h"

/* Finds a field among the first few of a message. False if it is missing or of another type. */
bool oc_find_early_field(oc_range *out, oc_file *file, oc_range message, uint32_t number,
                         ProtobufCWireType type);

/* True if following these field numbers, which end in 0, leads to a word such as an op type. */
bool oc_leads_to_name(oc_file *file, const uint8_t *path);

/* Fails if a quick count finds too many nodes. It misses those in small subgraphs. */
void oc_check_node_messages(oc_guard *guard, const oc_schema *schema,
                            const ProtobufCMessageDescriptor *type, oc_bytes_view message);

#endif
