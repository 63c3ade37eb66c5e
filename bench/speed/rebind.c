/* Prints the CPU nanoseconds for estimating an image model again after a change of its batch. It
 * uses only the calls of release 1.0.
 *
 *   bench_rebind seen MODEL INPUT   four batches in turn
 *   bench_rebind new MODEL INPUT    a new batch each time */
#include <string.h>

#include "host.h"

enum { SEEN_BATCHES = 4, ROUNDS = 40 };

static void estimate_at(opcost_engine *engine, opcost_model *model, const char *input, int batch) {
  opcost_tensor images = {.name = input, .rank = 4, .dims = (int64_t[]){batch, 3, 224, 224}};
  must(engine, opcost_model_set_input(model, &images));
  estimate(engine, model);
}

int main(int argc, char **argv) {
  if (argc != 4) return fputs("usage: bench_rebind seen|new MODEL INPUT\n", stderr), EXIT_FAILURE;
  bool seen = strcmp(argv[1], "seen") == 0;
  opcost_engine *engine = NULL;
  opcost_model *model = NULL;
  must(NULL, opcost_engine_new(&engine));
  must(engine, opcost_model_open(&model, engine, argv[2], NULL));
  for (int i = 0; i < SEEN_BATCHES; i++) estimate_at(engine, model, argv[3], 1 + i);

  double start = cpu_ns();
  for (int i = SEEN_BATCHES; i < SEEN_BATCHES + ROUNDS; i++)
    estimate_at(engine, model, argv[3], 1 + (seen ? i % SEEN_BATCHES : i));
  printf("%.1f\n", (cpu_ns() - start) / ROUNDS);
  opcost_model_free(model);
  opcost_engine_free(engine);
  return EXIT_SUCCESS;
}
