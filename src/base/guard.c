#include "base/guard.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void jump_to_buffer(void *target) { longjmp(*(jmp_buf *)target, 1); }

opcost_status oc_try(oc_guard *guard, void (*body)(void *), void *argument) {
  void (*const outer_jump)(void *) = guard->jump;
  void *const outer_target = guard->target;
  jmp_buf buffer;
  guard->status = OPCOST_OK;
  guard->jump = jump_to_buffer;
  guard->target = &buffer;
  if (setjmp(buffer) == 0) {
    body(argument);
    guard->status = OPCOST_OK;
  }
  guard->jump = outer_jump;
  guard->target = outer_target;
  return guard->status;
}

static _Noreturn void leave(oc_guard *guard, const char *text) {
  memcpy(guard->message, text, strlen(text) + 1);
  guard->jump(guard->target);
  __builtin_unreachable();
}

void oc_fail(oc_guard *guard, opcost_status status, const char *format, ...) {
  char text[sizeof guard->message]; /* an argument may be the old message */
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  guard->status = status;
  leave(guard, text);
}

void oc_fail_within(oc_guard *guard, const char *format, ...) {
  char place[sizeof guard->message / 2];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(place, sizeof place, format, arguments);
  va_end(arguments);
  oc_fail(guard, guard->status, "%s%s", place, guard->message);
}
