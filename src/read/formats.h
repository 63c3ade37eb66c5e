/* The file formats. All that the rest of the code knows of one is its row in formats.c. */
#ifndef OC_FORMATS_H
#define OC_FORMATS_H

#include "read/common/bytes.h"
#include "read/common/reading.h"
#include "read/measurements/samples.h"
#include "read/protobuf/schema.h"

/* How a text file starts. */
typedef struct oc_text_start {
  oc_bytes_view rest;     /* after white space and comments */
  bool has_slash_comment; /* one of those comments starts with two slashes */
} oc_text_start;

typedef struct oc_file_format {
  const char *name; /* as reports give it */

  /* Each is NULL if the format holds no such thing. */
  void (*read_model)(oc_reading *reading);
  void (*read_costs)(oc_sampling *sampling);
  const char *why_no_model; /* NULL, or what to tell a user who gives it as a model */
  /* NULL, or fails if a text is too large for this format. It is asked before the text is read. */
  void (*check_size)(oc_guard *guard, uint64_t size);

  /* Of a protobuf, which may be binary or in text format. */
  const oc_schema *schema;
  const ProtobufCMessageDescriptor *message;
  uint8_t op_path[5]; /* the field numbers that lead to its first op type, ending in 0 */

  bool has_signatures; /* the options `signature` and `tags` apply */

  /* NULL, or the test for a format in a zip archive. It comes before any other. */
  bool (*matches_archive)(oc_arena *arena, oc_file *file);

  /* NULL, or tests for a file that is not recognised as a protobuf. The first row to pass wins. */
  bool (*matches_binary)(oc_file *file);
  bool (*matches_text)(oc_text_start start);
} oc_file_format;

/* It ends in a row with no name. */
extern const oc_file_format oc_file_formats[];

#endif
