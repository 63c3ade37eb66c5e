/* Eight engines on eight threads share nothing. `./dev threads` runs this under ThreadSanitizer. */
#include <pthread.h>

#include "support.h"

enum { THREADS = 8 };

static const char *const rule_sets[] = {"gpu", "roofline", "grappler", "tfrt"};
static const char *const files[] = {SEEDS "/text/control.ModelProto.txtpb",
                                    SEEDS "/text/call.SavedModel.txtpb",
                                    SEEDS "/mlir/functions.mlir",
                                    SEEDS "/records/lines.jsonl",
                                    SEEDS "/pt2/deflated.pt2",
                                    EXAMPLES "/resnet50.onnx"};

typedef struct job {
  const char *rules;
  int64_t sum; /* of the figures of all that it estimated; negative after a failure */
} job;

static int64_t figure_of(opcost_engine *engine, const char *path) {
  opcost_model *model = NULL;
  opcost_report *report = NULL;
  bool failed = opcost_model_open(&model, engine, path, NULL) ||
                opcost_model_measure_file(model, SEEDS "/measurements/semicolons.csv") ||
                opcost_estimate(&report, model);
  const opcost_totals *totals = failed ? NULL : opcost_report_totals(report);
  int64_t figure = totals ? totals->time_ns + totals->cost + totals->peak_bytes : INT64_MIN / 8;
  opcost_report_free(report);
  opcost_model_free(model);
  return figure;
}

static void *work(void *argument) {
  job *j = argument;
  opcost_engine *engine = NULL;
  if (opcost_engine_new(&engine) == OPCOST_OK &&
      opcost_engine_add_rules(engine, "faulty", "error('on purpose')") == OPCOST_ERROR_RULE &&
      opcost_engine_add_rules(engine, j->rules, NULL) == OPCOST_OK)
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) j->sum += figure_of(engine, files[i]);
  opcost_engine_free(engine);
  return NULL;
}

/* The threads go first, so that they also race through whatever a library sets up only once. */
static void each_thread_gets_what_it_would_alone(void **state) {
  (void)state;
  pthread_t threads[THREADS];
  job jobs[THREADS];
  for (size_t i = 0; i < THREADS; i++) {
    jobs[i] = (job){rule_sets[i % (sizeof rule_sets / sizeof *rule_sets)], 0};
    assert_int_equal(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
  }
  for (size_t i = 0; i < THREADS; i++) assert_int_equal(pthread_join(threads[i], NULL), 0);
  for (size_t i = 0; i < THREADS; i++) {
    job alone = {jobs[i].rules, 0};
    work(&alone);
    assert_true(alone.sum > 0);
    assert_int_equal(jobs[i].sum, alone.sum);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_thread_gets_what_it_would_alone)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
