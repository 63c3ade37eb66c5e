/* Failure without an error path in every function: oc_fail() jumps to the nearest oc_try().
 * Whatever is acquired in between belongs to an arena, so a jump leaks nothing. */
#ifndef OC_GUARD_H
#define OC_GUARD_H

#include "opcost.h"

#define OC_COUNT(array) (sizeof(array) / sizeof(array)[0])

typedef struct oc_guard {
  opcost_status status;
  void (*jump)(void *target); /* does not return */
  void *target;
  char message[2048];
} oc_guard;

/* Runs body(argument). Returns OPCOST_OK, or the status that it failed with. */
opcost_status oc_try(oc_guard *guard, void (*body)(void *), void *argument);

_Noreturn void oc_fail(oc_guard *guard, opcost_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* After a failed oc_try(): fails again, with the text put before the message. */
_Noreturn void oc_fail_within(oc_guard *guard, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
