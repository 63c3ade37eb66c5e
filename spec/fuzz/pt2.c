/* A torch.export archive, through to the report. A change to its graph would fail the zip's
 * checksum, so an input that starts like JSON is the graph alone, and is zipped here. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "harness.h"

static const char PATH[] = "a/models/model.json";
enum { PATH_BYTES = sizeof PATH - 1, HEADER_BYTES = 256 /* more than all three records take */ };

static uint8_t *put_bytes(uint8_t *at, const void *bytes, size_t size) {
  memcpy(at, bytes, size);
  return at + size;
}

static uint8_t *put_number(uint8_t *at, uint64_t number, int size) {
  for (int i = 0; i < size; i++, number >>= 8) *at++ = (uint8_t)number;
  return at;
}

/* What the local header and the directory both say of a stored entry. */
static uint8_t *put_entry(uint8_t *at, const uint8_t *data, size_t size) {
  at = put_number(at, 0, 10); /* version, flags, method and time */
  at = put_number(at, crc32(0, data, (uInt)size), 4);
  at = put_number(at, size, 4);
  at = put_number(at, size, 4);
  return put_number(at, PATH_BYTES, 4); /* and no extra field */
}

/* Returns the archive's size. */
static size_t zip(uint8_t *out, const uint8_t *data, size_t size) {
  uint8_t *at = put_bytes(out, "PK\3\4", 4);
  at = put_entry(at, data, size);
  at = put_bytes(at, PATH, PATH_BYTES);
  uint8_t *directory = put_bytes(at, data, size);

  at = put_bytes(directory, "PK\1\2\0\0", 6);
  at = put_entry(at, data, size);
  at = put_number(at, 0, 14); /* comment, disk, attributes and offset */
  uint8_t *end = put_bytes(at, PATH, PATH_BYTES);

  at = put_bytes(end, "PK\5\6\0\0\0\0\1\0\1\0", 12); /* one entry, on one disk */
  at = put_number(at, (uint64_t)(end - directory), 4);
  at = put_number(at, (uint64_t)(directory - out), 6); /* and no comment */
  return (size_t)(at - out);
}

/* As traced, and again with the first symbol bound. */
static void estimate(const uint8_t *data, size_t size) {
  opcost_model *model = NULL;
  if (opcost_model_read(&model, fuzz_engine(FUZZ_GPU), data, size, NULL) != OPCOST_OK) return;
  fuzz_estimate(model, FUZZ_GPU);
  const opcost_info *info = NULL;
  if (opcost_model_info(&info, model) == OPCOST_OK && info->dim_count > 0) {
    opcost_model_bind_dim(model, info->dims[0], (int64_t)(size % 4));
    fuzz_estimate(model, FUZZ_GPU);
  }
  opcost_model_free(model);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size == 0 || data[0] != '{') {
    estimate(data, size);
    return 0;
  }
  uint8_t *archive = malloc(size + HEADER_BYTES);
  if (archive) estimate(archive, zip(archive, data, size));
  free(archive);
  return 0;
}
