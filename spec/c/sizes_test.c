/* Size math on random tensors, against 128-bit arithmetic. */
#include "graph/tensor.h"
#include "read/tensorflow/dtypes.h"
#include "support.h"

enum { TRIALS = 20000, MOST_DIMS = 6 };

typedef struct trial {
  oc_guard guard;
  oc_arena arena;
  oc_tensor draft;
  int64_t dims[MOST_DIMS], bytes;
} trial;

static void count_bytes(void *argument) {
  trial *t = argument;
  oc_sizing sizing = oc_default_sizing();
  oc_pool pool;
  oc_pool_init(&pool, &t->arena, NULL);
  t->bytes = oc_bytes(&t->guard, &sizing, oc_tensor_intern(&pool, &t->draft));
}

static opcost_status measure(trial *t) {
  t->arena.guard = &t->guard;
  opcost_status status = oc_try(&t->guard, count_bytes, t);
  oc_arena_free(&t->arena);
  return status;
}

/* Dims of every magnitude, with unknown and empty ones among them. */
static void draw_tensor(trial *t, uint64_t *seed) {
  t->draft = (oc_tensor){(oc_dtype)draw(seed, OC_DTYPE_COUNT), (int)draw(seed, MOST_DIMS + 2) - 1,
                         .dims = t->dims};
  for (int i = 0; i < t->draft.rank; i++)
    t->dims[i] = draw(seed, (INT64_C(1) << draw(seed, 34)) + 2) - 1;
}

/* Negative if the elements or the bytes are past 63 bits. */
static int64_t true_bytes(const oc_tensor *tensor) {
  const __int128 too_many = (__int128)INT64_MAX + 1;
  __int128 elements = 1;
  for (int i = 0; i < tensor->rank; i++) {
    if (tensor->dims[i] >= 0) elements *= tensor->dims[i];
    if (elements > too_many) elements = too_many;
  }
  __int128 bytes = (elements * oc_dtype_about(tensor->dtype)->bits + 7) / 8;
  return elements < too_many && bytes < too_many ? (int64_t)bytes : -1;
}

static void a_size_is_exact_or_an_error(void **state) {
  (void)state;
  uint64_t seed = 1;
  int overflows = 0;
  for (int i = 0; i < TRIALS; i++) {
    trial t = {0};
    draw_tensor(&t, &seed);
    int64_t expected = true_bytes(&t.draft);
    overflows += expected < 0;
    assert_int_equal(measure(&t), expected < 0 ? OPCOST_ERROR_LIMIT : OPCOST_OK);
    if (expected >= 0) assert_int_equal(t.bytes, expected);
  }
  assert_in_range(overflows, TRIALS / 20, TRIALS / 2);
}

static void the_largest_packed_tensor_has_a_size(void **state) {
  (void)state;
  trial t = {.draft = {OC_INT4, 1, .dims = t.dims}, .dims = {INT64_MAX}};
  assert_int_equal(measure(&t), OPCOST_OK);
  assert_int_equal(t.bytes, INT64_C(1) << 62);
}

static void every_dtype_is_found_by_its_name_and_numbers(void **state) {
  (void)state;
  for (oc_dtype dtype = 0; dtype < OC_DTYPE_COUNT; dtype++) {
    const oc_dtype_info *about = oc_dtype_about(dtype);
    oc_dtype parsed = OC_DTYPE_COUNT;
    assert_true(oc_dtype_parse(&parsed, about->name));
    assert_int_equal(parsed, dtype);
    int number = oc_tf_dtype_number(dtype);
    if (number) assert_int_equal(oc_tf_dtype(number), dtype);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_size_is_exact_or_an_error),
      cmocka_unit_test(the_largest_packed_tensor_has_a_size),
      cmocka_unit_test(every_dtype_is_found_by_its_name_and_numbers),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
