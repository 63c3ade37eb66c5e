/* What the reader of a format is given. It fills the program, and its caller finishes that. */
#ifndef OC_COMMON_READING_H
#define OC_COMMON_READING_H

#include "graph/graph.h"
#include "read/common/file.h"

typedef struct oc_read_options {
  const char *signature; /* of a SavedModel; NULL for its default */
  const char *const *tags;
  size_t tag_count;
} oc_read_options;

typedef struct oc_reading {
  oc_program *program;
  oc_arena *scratch; /* freed when the file has been read */
  oc_file file;      /* text is in UTF-8, and a protobuf in wire format */
  const oc_read_options *options;
} oc_reading;

#endif
