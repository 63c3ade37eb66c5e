/* A file of measured costs, through to the report of a small model. */
#include <stdlib.h>

#include "harness.h"

static const char graph[] = "node { name: 'x' op: 'Placeholder' }"
                            "node { name: 'a' op: 'Relu' input: 'x' }"
                            "node { name: 'b' op: 'Tanh' input: 'a' }";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  opcost_status status = OPCOST_OK;
  for (int i = 0; i < FUZZ_ENGINES && status == OPCOST_OK; i++) {
    opcost_model *model = NULL;
    if (opcost_model_read(&model, fuzz_engine(i), graph, sizeof graph - 1, NULL)) abort();
    status = opcost_model_read_measurements(model, data, size, NULL);
    if (status == OPCOST_OK) fuzz_estimate(model, i);
    opcost_model_free(model);
  }
  return 0;
}
