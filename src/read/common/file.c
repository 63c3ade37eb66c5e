/* Files are read with pread(), not mapped: a mapping needs address space for the weights too, and
 * ends the process with SIGBUS if the file is truncated. */
#include "read/common/file.h"

#include "base/limits.h"
#include "read/common/buffer.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  SMALL_FILE_BYTES = 256 * 1024, /* below this, one read of it all is faster than skipping parts */
  READ_AHEAD_BYTES = 16 * 1024,
  PIPE_CHUNK_BYTES = 64 * 1024,
};

typedef struct oc_disk {
  oc_arena *arena;
  int descriptor;
  uint64_t size;
  OC_LIST(uint8_t) window; /* the bytes that were last read ahead */
  uint64_t window_offset;
} oc_disk;

/* `path` is NULL where oc_within_file() names the file. */
static _Noreturn void unreadable(oc_guard *guard, const char *path, int error) {
  char buffer[128];
  const char *reason = strerror_r(error, buffer, sizeof buffer);
  opcost_status status = error == ENOMEM ? OPCOST_ERROR_MEMORY : OPCOST_ERROR_FILE;
  if (!path) oc_fail(guard, status, "%s", reason);
  oc_fail(guard, status, "%s: %s", path, reason);
}

static void close_disk(void *disk) { close(((const oc_disk *)disk)->descriptor); }

/* Reads to the end, with room for `chunk` bytes at a time. */
static oc_bytes_view read_stream(const oc_disk *disk, const char *path, size_t chunk) {
  oc_guard *guard = disk->arena->guard;
  oc_buffer bytes = oc_buffer_new(disk->arena);
  oc_buffer_room(&bytes, chunk);
  while (bytes.size <= OC_MAX_PIPE) {
    uint8_t *room = oc_buffer_room(&bytes, 0);
    ssize_t got = read(disk->descriptor, room, bytes.capacity - bytes.size);
    if (got == 0) return oc_buffer_finish(&bytes);
    if (got < 0 && errno != EINTR) unreadable(guard, path, errno);
    if (got > 0) bytes.size += (size_t)got;
  }
  oc_fail(guard, OPCOST_ERROR_LIMIT,
          "%s: past the limit of %d MiB for a pipe; save it to a file first", path,
          OC_MAX_PIPE >> 20);
}

oc_file oc_file_open(oc_arena *arena, const char *path) {
  oc_disk *disk = OC_NEW(arena, oc_disk, 1);
  void **slot = oc_defer(arena, close_disk);
  disk->arena = arena;
  disk->descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (disk->descriptor < 0) unreadable(arena->guard, path, errno);
  *slot = disk;
  struct stat about;
  if (fstat(disk->descriptor, &about) != 0) unreadable(arena->guard, path, errno);
  disk->size = (uint64_t)about.st_size;

  oc_file file = {.path = path};
  if (!S_ISREG(about.st_mode))
    file.bytes = read_stream(disk, path, PIPE_CHUNK_BYTES);
  else if (disk->size < SMALL_FILE_BYTES)
    file.bytes = read_stream(disk, path, (size_t)disk->size);
  else
    file.disk = disk;
  return file;
}

uint64_t oc_file_size(const oc_file *file) {
  return file->disk ? file->disk->size : file->bytes.size;
}

/* How many of `count` bytes from `offset` lie within the file. */
static size_t count_within(const oc_file *file, uint64_t offset, size_t count) {
  uint64_t size = oc_file_size(file);
  if (offset >= size) return 0;
  return count < size - offset ? count : (size_t)(size - offset);
}

/* After a short count, errno is 0 if the file ended. */
static size_t read_disk(const oc_disk *disk, uint8_t *out, uint64_t offset, size_t count) {
  size_t done = 0;
  while (done < count) {
    errno = 0;
    ssize_t got = pread(disk->descriptor, out + done, count - done, (off_t)(offset + done));
    if (got <= 0 && errno != EINTR) break;
    if (got > 0) done += (size_t)got;
  }
  return done;
}

/* NULL unless all of these bytes are in memory. */
static const uint8_t *in_memory(const oc_file *file, uint64_t offset, size_t count) {
  const oc_disk *disk = file->disk;
  if (!disk) return file->bytes.data + offset;
  if (offset < disk->window_offset) return NULL;
  if (offset + count > disk->window_offset + disk->window.count) return NULL;
  return disk->window.items + (offset - disk->window_offset);
}

size_t oc_file_read(oc_file *file, void *out, uint64_t offset, size_t count) {
  count = count_within(file, offset, count);
  if (!count) return 0;
  const uint8_t *bytes = in_memory(file, offset, count);
  if (!bytes) return read_disk(file->disk, out, offset, count);
  memcpy(out, bytes, count);
  return count;
}

void oc_file_copy(oc_file *file, void *out, uint64_t offset, size_t count) {
  if (oc_file_read(file, out, offset, count) == count) return;
  oc_guard *guard = file->disk->arena->guard;
  if (errno) unreadable(guard, NULL, errno);
  oc_fail(guard, OPCOST_ERROR_FILE, "it was truncated while it was being read");
}

static const uint8_t *move_window(oc_file *file, uint64_t offset, size_t count) {
  oc_disk *disk = file->disk;
  if (count < READ_AHEAD_BYTES) count = count_within(file, offset, READ_AHEAD_BYTES);
  disk->window.count = 0;
  OC_RESERVE(disk->arena, disk->window, count);
  oc_file_copy(file, disk->window.items, offset, count);
  disk->window.count = count;
  disk->window_offset = offset;
  return disk->window.items;
}

oc_bytes_view oc_file_peek(oc_file *file, uint64_t offset, size_t count) {
  count = count_within(file, offset, count);
  if (!count) return (oc_bytes_view){(const uint8_t *)"", 0};
  const uint8_t *bytes = in_memory(file, offset, count);
  if (!bytes) bytes = move_window(file, offset, count);
  return (oc_bytes_view){bytes, count};
}

oc_bytes_view oc_file_whole(oc_arena *arena, oc_file *file) {
  if (!file->disk) return file->bytes;
  size_t size = (size_t)file->disk->size;
  uint8_t *bytes = OC_NEW(arena, uint8_t, size);
  oc_file_copy(file, bytes, 0, size);
  return (oc_bytes_view){bytes, size};
}

void oc_file_replace(oc_file *file, oc_bytes_view bytes) {
  *file = (oc_file){.bytes = bytes, .path = file->path};
}

void oc_within_file(oc_guard *guard, const char *name, void (*body)(void *), void *argument) {
  if (oc_try(guard, body, argument) != OPCOST_OK) oc_fail_within(guard, "%s: ", name);
}
