#include "read/common/file.h"

#include "base/limits.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

/* Below this size, one read is faster than a mapping's page faults. */
enum { MIN_MAPPED_BYTES = 256 * 1024 };

static _Noreturn void unreadable(oc_guard *guard, const char *path, int error) {
  char buffer[128];
  oc_fail(guard, error == ENOMEM ? OPCOST_ERROR_MEMORY : OPCOST_ERROR_FILE, "%s: %s", path,
          strerror_r(error, buffer, sizeof buffer));
}

static void close_stream(void *stream) { fclose(stream); }

static void unmap(void *resource) {
  const oc_bytes_view *mapping = resource;
  munmap((void *)mapping->data, mapping->size);
}

static oc_bytes_view map_stream(oc_arena *arena, FILE *stream, const char *path, size_t size) {
  oc_bytes_view *mapping = OC_NEW(arena, oc_bytes_view, 1);
  void **slot = oc_defer(arena, unmap);
  void *data = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(stream), 0);
  if (data == MAP_FAILED) unreadable(arena->guard, path, errno);
  *mapping = (oc_bytes_view){data, size};
  *slot = mapping;
  return *mapping;
}

/* Of the buffer, only the pages that are filled become resident. */
static oc_bytes_view read_stream(oc_arena *arena, FILE *stream, const char *path, size_t most) {
  uint8_t *buffer = OC_NEW(arena, uint8_t, most);
  size_t size = fread(buffer, 1, most, stream);
  if (ferror(stream)) unreadable(arena->guard, path, errno);
  return (oc_bytes_view){buffer, size};
}

static oc_bytes_view read_pipe(oc_arena *arena, FILE *stream, const char *path) {
  oc_bytes_view bytes = read_stream(arena, stream, path, OC_MAX_PIPE + 1);
  if (bytes.size > OC_MAX_PIPE)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT,
            "%s: past the limit of %d MiB for a pipe; save it to a file first", path,
            OC_MAX_PIPE >> 20);
  return bytes;
}

oc_file oc_file_open(oc_arena *arena, const char *path) {
  void **slot = oc_defer(arena, close_stream);
  FILE *stream = fopen(path, "rbe");
  *slot = stream;
  struct stat about;
  if (!stream || fstat(fileno(stream), &about) != 0) unreadable(arena->guard, path, errno);
  if (S_ISDIR(about.st_mode)) unreadable(arena->guard, path, EISDIR);
  if (about.st_size > (off_t)OC_MAX_FILE_GIB << 30)
    oc_fail(arena->guard, OPCOST_ERROR_LIMIT, "%s: its size is past the limit of %d GiB", path,
            OC_MAX_FILE_GIB);

  oc_file file = {.path = path};
  if (!S_ISREG(about.st_mode)) {
    file.bytes = read_pipe(arena, stream, path);
  } else if (about.st_size < MIN_MAPPED_BYTES) {
    file.bytes = read_stream(arena, stream, path, (size_t)about.st_size);
  } else {
    file.mapping = map_stream(arena, stream, path, (size_t)about.st_size);
    file.bytes = file.mapping;
  }
  file.resident = file.bytes.data;
  *slot = NULL;
  fclose(stream);
  return file;
}

void oc_file_release_pages(oc_file *file) {
  if (file->mapping.size) madvise((void *)file->mapping.data, file->mapping.size, MADV_DONTNEED);
}

oc_bytes_view oc_file_peek(oc_file *file, uint64_t offset, size_t count) {
  size_t start = oc_first(file->bytes, offset).size;
  return oc_first(oc_after(file->bytes, start), count);
}

size_t oc_file_read(oc_file *file, void *out, uint64_t offset, size_t count) {
  oc_bytes_view bytes = oc_file_peek(file, offset, count);
  if (bytes.size) memcpy(out, bytes.data, bytes.size);
  return bytes.size;
}

void oc_file_replace(oc_file *file, oc_bytes_view bytes) {
  oc_file_release_pages(file);
  *file = (oc_file){.bytes = bytes, .path = file->path};
}

void oc_within_file(oc_guard *guard, const char *name, void (*body)(void *), void *argument) {
  if (oc_try(guard, body, argument) != OPCOST_OK) oc_fail_within(guard, "%s: ", name);
}
