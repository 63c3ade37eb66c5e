/* 64-bit arithmetic in which overflow is an error, never a wrapped number. `what` names the count
 * in the message, as in "the total of MACs". */
#ifndef OC_CHECKED_H
#define OC_CHECKED_H

#include "base/guard.h"

static inline _Noreturn void oc_overflow(oc_guard *guard, const char *what) {
  oc_fail(guard, OPCOST_ERROR_LIMIT, "%s overflows 64 bits", what);
}

static inline int64_t oc_add(oc_guard *guard, int64_t a, int64_t b, const char *what) {
  if (__builtin_add_overflow(a, b, &a)) oc_overflow(guard, what);
  return a;
}

static inline int64_t oc_multiply(oc_guard *guard, int64_t a, int64_t b, const char *what) {
  if (__builtin_mul_overflow(a, b, &a)) oc_overflow(guard, what);
  return a;
}

static inline void oc_accumulate(oc_guard *guard, int64_t *sum, int64_t count, int64_t times,
                                 const char *what) {
  *sum = oc_add(guard, *sum, oc_multiply(guard, count, times, what), what);
}

static inline int64_t oc_round_up(oc_guard *guard, double x, const char *what) {
  if (!(x > -0x1p63 && x < 0x1p63)) oc_overflow(guard, what);
  int64_t whole = (int64_t)x;
  return whole + ((double)whole < x);
}

#endif
