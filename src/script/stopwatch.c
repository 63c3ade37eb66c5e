#include "script/stopwatch.h"

#include <time.h>

static const double SHORTEST_LAP_SECONDS = 0.01;

static double seconds_of(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double oc_coarse_seconds(void) { return seconds_of(CLOCK_MONOTONIC_COARSE); }

double oc_stopwatch_lap(oc_stopwatch *watch) {
  double wall = oc_coarse_seconds();
  if (!watch->running) *watch = (oc_stopwatch){.running = true, .wall_seconds = wall};
  if (wall - watch->wall_seconds < SHORTEST_LAP_SECONDS) return 0;
  double before = watch->processor_seconds;
  watch->wall_seconds = wall;
  watch->processor_seconds = seconds_of(CLOCK_THREAD_CPUTIME_ID);
  return before > 0 ? watch->processor_seconds - before : 0;
}
