/* What the programs that time the C API share. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "opcost.h"

static inline void must(const opcost_engine *engine, opcost_status status) {
  if (status == OPCOST_OK) return;
  fprintf(stderr, "%s\n", opcost_engine_error(engine));
  exit(EXIT_FAILURE);
}

static inline double cpu_ns(void) {
  struct timespec time;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* Returns the count of nodes. */
static inline int64_t estimate(opcost_engine *engine, opcost_model *model) {
  opcost_report *report = NULL;
  must(engine, opcost_estimate(&report, model));
  int64_t nodes = opcost_report_totals(report)->nodes;
  opcost_report_free(report);
  return nodes;
}

#endif
