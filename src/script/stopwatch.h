/* The processor time that a running rule takes. An instruction that calls a library function, or
 * joins two strings, may take any time at all, so a count of instructions does not stop every loop.
 */
#ifndef OC_STOPWATCH_H
#define OC_STOPWATCH_H

#include <stdbool.h>

typedef struct oc_stopwatch {
  bool running;
  double wall_seconds, processor_seconds; /* at the last lap; the latter is 0 before the first */
} oc_stopwatch;

/* A wall clock that needs no system call, and moves every few milliseconds. */
double oc_coarse_seconds(void);

/* The processor seconds since the last lap, or 0 if that was only a moment ago or the stopwatch was
 * not running. It then runs. Most calls read only the coarse clock. */
double oc_stopwatch_lap(oc_stopwatch *watch);

#endif
