/* Which format a file is in, by its content. */
#ifndef OC_RECOGNISE_H
#define OC_RECOGNISE_H

#include "read/common/file.h"
#include "read/formats.h"

typedef enum oc_wanted { OC_WANT_MODEL, OC_WANT_COSTS } oc_wanted;

/* The file's format, or NULL. That may be a protobuf that does not hold what is wanted. Leaves the
 * file's bytes as its reader takes them: text in UTF-8, and a protobuf in wire format. A file of
 * any other format may stay on disk. Fails on an empty file, and on a format that is known and not
 * read, saying how to convert it. */
const oc_file_format *oc_recognise(oc_arena *arena, oc_file *file, oc_wanted wanted);

#endif
