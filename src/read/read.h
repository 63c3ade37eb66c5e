/* Files to programs. Each function fails through the guard of the arena that it fills, with a
 * message that starts with the file's name. */
#ifndef OC_READ_H
#define OC_READ_H

#include "estimate/measured.h"
#include "read/common/bytes.h"
#include "read/common/reading.h"

/* Each fills a program fresh from oc_program_init(), whatever the format, and finishes it. */
void oc_read_path(oc_program *program, const char *path, const oc_read_options *options);
void oc_read_memory(oc_program *program, oc_bytes_view bytes, const oc_read_options *options);

/* Adds the costs in a CSV file, an OpPerformanceList, an onnxruntime profile or an OpCostMapProto.
 */
void oc_read_measurements(oc_measurements *into, const char *path);
void oc_read_measured_bytes(oc_measurements *into, oc_bytes_view bytes, const char *name);

#endif
