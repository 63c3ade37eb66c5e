/* A text of JSON objects, taken one at a time so that memory does not grow with the file. */
#ifndef OC_JSON_STREAM_H
#define OC_JSON_STREAM_H

#include "base/arena.h"
#include "read/common/bytes.h"

#include <jansson.h>

typedef struct oc_json_stream {
  oc_guard *guard;
  oc_bytes_view rest;
  void **current;
  size_t line;  /* on which the current object starts, from 1 */
  size_t lines; /* that have been passed */
  bool in_array;
} oc_json_stream;

oc_json_stream oc_json_open(oc_arena *arena, oc_bytes_view text);

/* The next object, valid until the next call; NULL at the end. The objects may stand one after
 * another, as in JSON Lines, or be the items of one array. */
json_t *oc_json_next(oc_json_stream *stream);

#endif
