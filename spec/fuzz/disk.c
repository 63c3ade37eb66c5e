/* A binary protobuf in a large file, which is loaded in parts and without its weights. It must give
 * the same totals as its bytes give from memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

/* Field 1000, which no message has, with a length of 256 KiB. A smaller file is read whole. */
static const uint8_t PADDING_HEADER[] = {0xC2, 0x3E, 0x80, 0x80, 0x10};
enum { PADDING_BYTES = 256 * 1024 };

typedef struct outcome {
  bool estimated;
  int64_t nodes, ops, param_bytes, time_ns;
} outcome;

/* Frees the model, which is NULL if it could not be read. */
static outcome estimate(opcost_model *model) {
  outcome result = {0};
  opcost_report *report = NULL;
  if (model && opcost_estimate(&report, model) == OPCOST_OK) {
    const opcost_totals *totals = opcost_report_totals(report);
    result = (outcome){true, totals->nodes, totals->ops, totals->param_bytes, totals->time_ns};
  }
  opcost_report_free(report);
  opcost_model_free(model);
  return result;
}

static outcome from_memory(const uint8_t *bytes, size_t size) {
  opcost_model *model = NULL;
  opcost_model_read(&model, fuzz_engine(FUZZ_GPU), bytes, size, NULL);
  return estimate(model);
}

static outcome from_disk(const uint8_t *bytes, size_t size) {
  int descriptor = memfd_create("model", 0);
  fuzz_require(write(descriptor, bytes, size) == (ssize_t)size, "the file can be written");
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
  opcost_model *model = NULL;
  opcost_model_open(&model, fuzz_engine(FUZZ_GPU), path, NULL);
  close(descriptor);
  return estimate(model);
}

static bool are_equal(outcome a, outcome b) {
  return a.estimated == b.estimated && a.nodes == b.nodes && a.ops == b.ops &&
         a.param_bytes == b.param_bytes && a.time_ns == b.time_ns;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  size_t padded_size = size + sizeof PADDING_HEADER + PADDING_BYTES;
  uint8_t *padded = calloc(padded_size, 1);
  if (!padded) return 0;
  memcpy(padded, data, size);
  memcpy(padded + size, PADDING_HEADER, sizeof PADDING_HEADER);
  outcome whole = from_memory(padded, padded_size);
  outcome in_parts = from_disk(padded, padded_size);
  fuzz_require(are_equal(whole, in_parts), "a file gives what its bytes give");
  free(padded);
  return 0;
}
