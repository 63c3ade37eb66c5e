#include "read/common/gzip.h"

#include "base/limits.h"
#include "read/common/buffer.h"

#define ZLIB_CONST
#include <zlib.h>

enum {
  CHUNK_BYTES = 64 * 1024,
  GZIP_HEADER = 16, /* added to zlib's window bits, it asks for gzip's header and checksum */
};

static bool starts_member(oc_file *file, uint64_t offset) {
  return oc_starts_with(oc_file_peek(file, offset, 2), "\x1F\x8B");
}

static void end_stream(void *stream) { inflateEnd(stream); }

static void check_status(oc_guard *guard, const z_stream *stream, int status) {
  if (status == Z_OK || status == Z_STREAM_END) return;
  if (status == Z_MEM_ERROR) oc_fail(guard, OPCOST_ERROR_MEMORY, "out of memory");
  if (status == Z_BUF_ERROR) oc_fail(guard, OPCOST_ERROR_INPUT, "a truncated gzip file");
  oc_fail(guard, OPCOST_ERROR_INPUT, "a damaged gzip file: %s", oc_or_empty(stream->msg));
}

static z_stream *new_stream(oc_arena *arena) {
  z_stream *stream = OC_NEW(arena, z_stream, 1);
  void **slot = oc_defer(arena, end_stream);
  check_status(arena->guard, stream, inflateInit2(stream, MAX_WBITS + GZIP_HEADER));
  *slot = stream;
  return stream;
}

/* Returns the offset at which the member ends. */
static uint64_t unpack_member(oc_buffer *out, z_stream *stream, oc_file *file, uint64_t offset) {
  inflateReset(stream);
  int status = Z_OK;
  while (status != Z_STREAM_END) {
    oc_bytes_view packed = oc_file_peek(file, offset, CHUNK_BYTES);
    stream->next_in = packed.data;
    stream->avail_in = (uInt)packed.size;
    stream->next_out = oc_buffer_room(out, CHUNK_BYTES);
    stream->avail_out = CHUNK_BYTES;
    status = inflate(stream, Z_NO_FLUSH);
    check_status(out->guard, stream, status);
    offset += packed.size - stream->avail_in;
    out->size += CHUNK_BYTES - stream->avail_out;
    if (out->size > OC_MAX_GUNZIPPED)
      oc_fail(out->guard, OPCOST_ERROR_LIMIT,
              "it unpacks to more than the limit of %d MiB for a gzip file; unpack it first",
              OC_MAX_GUNZIPPED >> 20);
  }
  return offset;
}

/* A file has several members if it was made by bgzip, or by joining others. As gzip does, this
 * ignores whatever follows the last one. */
void oc_gunzip(oc_arena *arena, oc_file *file) {
  if (!starts_member(file, 0)) return;
  z_stream *stream = new_stream(arena);
  oc_buffer unpacked = oc_buffer_new(arena);
  uint64_t offset = 0;
  while (starts_member(file, offset)) offset = unpack_member(&unpacked, stream, file, offset);
  oc_file_replace(file, oc_buffer_finish(&unpacked));
}
