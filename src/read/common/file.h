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

static inline uint64_t oc_file_size(const oc_file *file) { return file->bytes.size; }

/* Copies up to `count` bytes from `offset`, and returns how many. It never fails through the guard,
 * so another library may call it back. */
size_t oc_file_read(oc_file *file, void *out, uint64_t offset, size_t count);

/* Up to `count` bytes from `offset`, fewer at the end of the file. Valid until the next peek. */
oc_bytes_view oc_file_peek(oc_file *file, uint64_t offset, size_t count);

/* From now on these bytes are the file's content, such as after unpacking it. */
void oc_file_replace(oc_file *file, oc_bytes_view bytes);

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
