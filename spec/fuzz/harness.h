/* What the fuzz targets share. Any status is a good answer; a crash, a leak or a hang is not. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "opcost.h"

enum { FUZZ_GPU, FUZZ_GRAPPLER, FUZZ_TFRT, FUZZ_ENGINES };

/* Ends the run, and so saves the input, unless the claim holds. */
void fuzz_require(bool holds, const char *claim);

/* The engines last for the run, so they must outlive bad input. */
opcost_engine *fuzz_engine(int index);

/* Estimates a model of that engine, and reads all that the report lends. */
void fuzz_estimate(opcost_model *model, int engine);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
