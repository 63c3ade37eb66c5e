/* 64-bit arithmetic in which overflow is an error, never a wrapped number. */
#ifndef OC_CHECKED_H
#define OC_CHECKED_H

#include "base/guard.h"

static inline _Noreturn void oc_overflow(oc_guard *guard) {
  oc_fail(guard, OPCOST_ERROR_LIMIT, "a count overflows 64 bits");
}

static inline int64_t oc_add(oc_guard *guard, int64_t a, int64_t b) {
  if (__builtin_add_overflow(a, b, &a)) oc_overflow(guard);
  return a;
}

static inline int64_t oc_multiply(oc_guard *guard, int64_t a, int64_t b) {
  if (__builtin_mul_overflow(a, b, &a)) oc_overflow(guard);
  return a;
}

static inline void oc_accumulate(oc_guard *guard, int64_t *sum, int64_t count, int64_t times) {
  *sum = oc_add(guard, *sum, oc_multiply(guard, count, times));
}

static inline int64_t oc_round_up(oc_guard *guard, double x) {
  if (!(x > -0x1p63 && x < 0x1p63)) oc_overflow(guard);
  int64_t whole = (int64_t)x;
  return whole + ((double)whole < x);
}

#endif
