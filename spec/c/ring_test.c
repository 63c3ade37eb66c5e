/* The cache of fixed size. */
#include "base/ring.h"
#include "support.h"

enum { RING_BYTES = 1 << 16, VALUE_WORDS = 50, ENTRY_BYTES = 8 + 8 + 8 * VALUE_WORDS };

static const int64_t *find(const oc_ring *ring, int64_t key) {
  oc_ring_key hashed = oc_ring_key_of(&key, sizeof key);
  return oc_ring_find(ring, &hashed);
}

static void it_has_the_latest_entries_and_never_a_wrong_one(void **state) {
  enum { COUNT = 1000, FIT = RING_BYTES / ENTRY_BYTES };
  (void)state;
  oc_arena arena = {.guard = &(oc_guard){0}};
  oc_ring ring = oc_ring_new(&arena, RING_BYTES);
  assert_null(find(&ring, 0));
  for (int64_t key = 0; key < COUNT; key++) {
    int64_t value[VALUE_WORDS] = {[VALUE_WORDS - 1] = -key};
    oc_ring_key hashed = oc_ring_key_of(&key, sizeof key);
    oc_ring_add(&ring, &hashed, value, sizeof value);
    assert_non_null(find(&ring, key));
  }
  int found = 0;
  for (int64_t key = 0; key < COUNT; key++) {
    const int64_t *value = find(&ring, key);
    if (!value) continue;
    assert_true(key >= COUNT - FIT);
    assert_int_equal(value[VALUE_WORDS - 1], -key);
    found++;
  }
  assert_in_range(found, FIT * 9 / 10, FIT); /* a full bucket drops its oldest */
  oc_arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(it_has_the_latest_entries_and_never_a_wrong_one),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
