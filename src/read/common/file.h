/* A file's bytes. A large file stays on disk, and only the parts that are asked for are read. */
#ifndef OC_FILE_H
#define OC_FILE_H

#include "base/arena.h"
#include "read/common/bytes.h"

typedef struct oc_file {
  oc_bytes_view bytes;  /* all of them, or none while the file is on disk */
  const char *path;     /* NULL for bytes from memory */
  struct oc_disk *disk; /* NULL once the bytes are in memory */
  /* NULL unless `bytes` is a copy with parts left out. */
  const struct oc_excerpts *excerpts;
} oc_file;

/* It lasts until the arena is freed. A failure's message starts with the path. */
oc_file oc_file_open(oc_arena *arena, const char *path);

uint64_t oc_file_size(const oc_file *file);

/* Copies up to `count` bytes from `offset`, and returns how many. It never fails through the guard,
 * so another library may call it back. */
size_t oc_file_read(oc_file *file, void *out, uint64_t offset, size_t count);

/* Copies `count` bytes that lie within the file's size. Fails if the file has since become shorter.
 */
void oc_file_copy(oc_file *file, void *out, uint64_t offset, size_t count);

/* Up to `count` bytes from `offset`, fewer at the end of the file. Valid until the next peek. */
oc_bytes_view oc_file_peek(oc_file *file, uint64_t offset, size_t count);

/* All of its bytes. If they are not yet in memory, they are read into the arena. */
oc_bytes_view oc_file_whole(oc_arena *arena, oc_file *file);

/* From now on these bytes are the file's content, such as after unpacking it. */
void oc_file_replace(oc_file *file, oc_bytes_view bytes);

/* Runs body(argument), and puts the name before the message of any failure. */
void oc_within_file(oc_guard *guard, const char *name, void (*body)(void *), void *argument);

#endif
