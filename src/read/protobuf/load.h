/* Brings a binary protobuf from disk into memory, without its weights. */
#ifndef OC_PROTOBUF_LOAD_H
#define OC_PROTOBUF_LOAD_H

#include "read/common/file.h"
#include "read/protobuf/schema.h"

/* Makes the file's bytes a message that unpacks as the whole file would. They last as long as the
 * arena. Does nothing to a file that is in memory already. */
void oc_load_protobuf(oc_arena *arena, oc_file *file, const oc_schema *schema,
                      const ProtobufCMessageDescriptor *type);

/* For error messages: the offset in the original file of one of `file->bytes`, and its size. */
uint64_t oc_original_offset(const oc_file *file, size_t offset);
uint64_t oc_original_size(const oc_file *file);

#endif
