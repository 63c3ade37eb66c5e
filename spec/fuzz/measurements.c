/* A file of measured costs, through to the report of a small model. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness.h"

static const char graph[] = "node { name: 'x' op: 'Placeholder' }"
                            "node { name: 'a' op: 'Relu' input: 'x' }"
                            "node { name: 'b' op: 'Tanh' input: 'a' }";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  int file = memfd_create("measurements", 0);
  if (file < 0 || write(file, data, size) != (ssize_t)size) abort();
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);

  opcost_status status = OPCOST_OK;
  for (int i = 0; i < FUZZ_ENGINES && status == OPCOST_OK; i++) {
    opcost_model *model = NULL;
    if (opcost_model_read(&model, fuzz_engine(i), graph, sizeof graph - 1, NULL)) abort();
    status = opcost_model_measure_file(model, path);
    if (status == OPCOST_OK) fuzz_estimate(model);
    opcost_model_free(model);
  }
  close(file);
  return 0;
}
