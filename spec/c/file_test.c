/* A file that stays on disk while it is read. */
#include <stdlib.h>
#include <unistd.h>

#include "read/common/file.h"
#include "support.h"

enum { FILE_BYTES = 1 << 20 };

static void peek_at_the_end(void *file) { oc_file_peek(file, FILE_BYTES - 1, 1); }

static void a_file_that_is_truncated_while_it_is_read_is_an_error(void **state) {
  (void)state;
  char path[] = "file_test.XXXXXX";
  int descriptor = mkstemp(path);
  assert_int_equal(ftruncate(descriptor, FILE_BYTES), 0);
  oc_guard guard = {0};
  oc_arena arena = {.guard = &guard};
  oc_file file = oc_file_open(&arena, path);
  unlink(path);

  assert_int_equal(ftruncate(descriptor, FILE_BYTES / 2), 0);
  assert_int_equal(oc_try(&guard, peek_at_the_end, &file), OPCOST_ERROR_FILE);
  assert_string_equal(guard.message, "it was truncated while it was being read");
  oc_arena_free(&arena);
  close(descriptor);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_file_that_is_truncated_while_it_is_read_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
