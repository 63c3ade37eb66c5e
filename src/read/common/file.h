/* A file's bytes, read or mapped. */
#ifndef OC_FILE_H
#define OC_FILE_H

#include "base/arena.h"
#include "read/common/bytes.h"

typedef struct oc_file {
  oc_bytes_view bytes;
  const char *path;        /* NULL for bytes from memory */
  oc_bytes_view mapping;   /* none unless the file is mapped */
  const uint8_t *resident; /* near the pages that were touched last */
} oc_file;

/* It lasts until the arena is freed. A failure's message starts with the path. */
oc_file oc_file_open(oc_arena *arena, const char *path);

void oc_file_release_pages(oc_file *file);

/* Says where reading has got to. Pages far behind go back to the system, so that the resident size
 * does not grow with the file's. */
static inline void oc_file_reached(oc_file *file, const uint8_t *at) {
  enum { WINDOW_BYTES = 4 << 20 };
  if (!file->mapping.size) return;
  ptrdiff_t distance = at - file->resident;
  if (distance > -WINDOW_BYTES && distance < WINDOW_BYTES) return;
  oc_file_release_pages(file);
  file->resident = at;
}

/* Runs body(argument), and puts the name before the message of any failure. */
void oc_within_file(oc_guard *guard, const char *name, void (*body)(void *), void *argument);

#endif
