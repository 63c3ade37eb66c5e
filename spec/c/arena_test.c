/* Arenas, and the guard through which they fail. */
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"
#include "support.h"

typedef struct guarded {
  oc_arena arena;
  oc_guard guard;
} guarded;

static int open_arena(void **state) {
  guarded *g = *state = calloc(1, sizeof *g);
  if (g) g->arena.guard = &g->guard;
  return !g;
}

static int close_arena(void **state) {
  oc_arena_free(*state);
  free(*state);
  return 0;
}

static void memory_is_zero_again_after_a_reset(void **state) {
  memset(OC_NEW(*state, char, 100), 1, 100);
  oc_arena_reset(*state);
  assert_memory_equal(OC_NEW(*state, char, 100), (char[100]){0}, 100);
}

static void a_list_keeps_its_items_and_gives_back_what_it_outgrows(void **state) {
  enum { COUNT = 100000 };
  oc_arena *arena = *state;
  OC_LIST(int) list = {0};
  for (int i = 0; i < COUNT; i++) *OC_PUSH(arena, list) = i;
  for (int i = 0; i < COUNT; i++) assert_int_equal(list.items[i], i);
  assert_true(arena->held < list.capacity * sizeof(int) * 3 / 2);
}

static void count_release(void *count) { ++*(int *)count; }

static void a_child_releases_its_resources_with_its_parent(void **state) {
  int released = 0;
  *oc_defer(oc_arena_child(*state), count_release) = &released;
  oc_arena_free(*state);
  oc_arena_free(*state);
  assert_int_equal(released, 1);
}

static void take_a_mebibyte(void *arena) { oc_alloc(arena, 1 << 20, 1); }
static void take_a_wrapped_size(void *arena) { oc_alloc(arena, SIZE_MAX / 2 + 1, 2); }

static void too_much_is_refused(void **state) {
  guarded *g = *state;
  g->arena.limit = 1 << 19;
  assert_int_equal(oc_try(&g->guard, take_a_mebibyte, &g->arena), OPCOST_ERROR_LIMIT);
  assert_int_equal(oc_try(&g->guard, take_a_wrapped_size, &g->arena), OPCOST_ERROR_MEMORY);
}

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

static void the_sanitizer_sees_an_overrun_and_a_use_after_reset(void **state) {
  const char *first = OC_NEW(*state, char, 8);
  OC_NEW(*state, char, 8);
  assert_false(__asan_address_is_poisoned(first + 7));
  assert_true(__asan_address_is_poisoned(first + 8));
  oc_arena_reset(*state);
  assert_true(__asan_address_is_poisoned(first));
}
#endif

#define ARENA_TEST(function) cmocka_unit_test_setup_teardown(function, open_arena, close_arena)

int main(void) {
  const struct CMUnitTest tests[] = {
      ARENA_TEST(memory_is_zero_again_after_a_reset),
      ARENA_TEST(a_list_keeps_its_items_and_gives_back_what_it_outgrows),
      ARENA_TEST(a_child_releases_its_resources_with_its_parent),
      ARENA_TEST(too_much_is_refused),
#ifdef __SANITIZE_ADDRESS__
      ARENA_TEST(the_sanitizer_sees_an_overrun_and_a_use_after_reset),
#endif
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
