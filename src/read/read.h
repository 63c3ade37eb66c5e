/* Files to programs. Each function fails through the guard of the arena that it fills, with a
 * message that starts with the file's name. */
#ifndef OC_READ_H
#define OC_READ_H

#include "estimate/measured.h"
#include "graph/graph.h"

typedef struct oc_bytes_view {
  const uint8_t *data;
  size_t size;
} oc_bytes_view;

typedef struct oc_read_options {
  const char *signature; /* of a SavedModel; NULL for its default */
  const char *const *tags;
  size_t tag_count;
} oc_read_options;

/* Each fills a program fresh from oc_program_init(), whatever the format, and finishes it. */
void oc_read_path(oc_program *program, const char *path, const oc_read_options *options);
void oc_read_memory(oc_program *program, oc_bytes_view bytes, const oc_read_options *options);

/* Adds the costs in a CSV file, an OpPerformanceList, an onnxruntime profile or an OpCostMapProto.
 */
void oc_read_measurements(oc_measurements *into, const char *path);

#endif
