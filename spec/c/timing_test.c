/* Timing of random work on random devices. */
#include <math.h>

#include "estimate/timing.h"
#include "support.h"

enum { TRIALS = 20000 };

typedef struct trial {
  oc_device device;
  oc_work work;
  bool overlap;
  oc_guard guard;
  oc_timing timing;
} trial;

static void time_work(void *argument) {
  trial *t = argument;
  oc_traffic traffic = {.main_bytes = (double)(t->work.read + t->work.written), .missed = 1};
  t->timing = oc_time(&t->guard, &t->device, &t->work, traffic, t->overlap);
}

static oc_timing timing_of(trial t) {
  assert_int_equal(oc_try(&t.guard, time_work, &t), OPCOST_OK);
  return t.timing;
}

static int64_t draw_count(uint64_t *seed) { return draw(seed, INT64_C(1) << draw(seed, 40)); }
static double draw_rate(uint64_t *seed) { return (double)(1 + draw(seed, 1000)); }

/* Its rates are whole, so that the times can be worked in integers. */
static trial draw_trial(uint64_t *seed) {
  trial t = {.device.overlap_exponent = INFINITY,
             .work = {.compute_efficiency = 1, .memory_efficiency = 1, .unit = OC_UNIT_BY_KIND}};
  t.device.gigaops = draw_rate(seed);
  t.device.gb_per_sec = draw_rate(seed);
  t.device.intermediate_read_gb_per_sec = draw_rate(seed);
  t.device.intermediate_write_gb_per_sec = draw_rate(seed);
  t.device.launch_ns = (double)draw(seed, 100);
  t.work.macs = draw_count(seed);
  t.work.ops = draw_count(seed);
  t.work.read = draw_count(seed);
  t.work.written = draw_count(seed);
  t.work.launches = draw(seed, 3);
  t.overlap = draw(seed, 2);
  return t;
}

static int64_t time_at(int64_t count, double rate) {
  return (count + (int64_t)rate - 1) / (int64_t)rate;
}

static int64_t both(const trial *t, int64_t a, int64_t b) {
  return !t->overlap ? a + b : a > b ? a : b;
}

static void terms_are_rounded_up_and_then_combined(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int i = 0; i < TRIALS; i++) {
    trial t = draw_trial(&seed);
    int64_t compute = time_at(2 * t.work.macs + t.work.ops, t.device.gigaops);
    int64_t memory = time_at(t.work.read + t.work.written, t.device.gb_per_sec);
    int64_t fast = both(&t, time_at(t.work.read, t.device.intermediate_read_gb_per_sec),
                        time_at(t.work.written, t.device.intermediate_write_gb_per_sec));
    int64_t launches = t.work.launches * (int64_t)t.device.launch_ns;
    oc_timing timing = timing_of(t);
    assert_int_equal(timing.compute_ns, compute);
    assert_int_equal(timing.memory_ns, memory);
    assert_int_equal(timing.intermediate_ns, fast);
    assert_int_equal(timing.time_ns, both(&t, both(&t, compute, memory), fast) + launches);
  }
}

static void partial_overlap_lies_between_the_maximum_and_the_sum(void **state) {
  (void)state;
  uint64_t seed = 2;
  for (int i = 0; i < TRIALS; i++) {
    trial full = draw_trial(&seed), none = full, partial = full;
    full.overlap = partial.overlap = true;
    none.overlap = false;
    partial.device.overlap_exponent = 1 + draw_rate(&seed) / 100;
    assert_in_range(timing_of(partial).time_ns, timing_of(full).time_ns, timing_of(none).time_ns);
  }
}

static void more_work_on_a_slower_device_is_never_faster(void **state) {
  (void)state;
  uint64_t seed = 3;
  for (int i = 0; i < TRIALS; i++) {
    trial t = draw_trial(&seed), worse = t;
    worse.work.macs += draw_count(&seed);
    worse.work.read += draw_count(&seed);
    worse.work.compute_efficiency = draw_rate(&seed) / 1000;
    worse.device.gb_per_sec *= draw_rate(&seed) / 1000;
    assert_true(timing_of(worse).time_ns >= timing_of(t).time_ns);
  }
}

static void a_time_past_64_bits_is_an_error(void **state) {
  (void)state;
  uint64_t seed = 4;
  trial t = draw_trial(&seed);
  t.device.gigaops = 1;
  t.work.macs = INT64_MAX / 2 + 1;
  assert_int_equal(oc_try(&t.guard, time_work, &t), OPCOST_ERROR_LIMIT);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(terms_are_rounded_up_and_then_combined),
      cmocka_unit_test(partial_overlap_lies_between_the_maximum_and_the_sum),
      cmocka_unit_test(more_work_on_a_slower_device_is_never_faster),
      cmocka_unit_test(a_time_past_64_bits_is_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
