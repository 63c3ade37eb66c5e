/* A model's bytes, through to the report. The seeds decide which reader a run explores. */
#include "harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  for (int i = 0; i < FUZZ_ENGINES; i++) {
    opcost_model *model = NULL;
    if (opcost_model_read(&model, fuzz_engine(i), data, size, NULL) != OPCOST_OK) break;
    fuzz_estimate(model, i);
    opcost_model_free(model);
  }
  return 0;
}
