/* The C API: an engine's settings. */
#include <sys/stat.h>

#include "support.h"

#define RELU_TAKES(ns) RULES("rules:cost('Relu', function() return { time_ns = " ns " } end)")

static int64_t time_of(const fixture *f) { return totals_of(f->engine, f->model).time_ns; }

static void a_device_is_set_from_source(void **state) {
  const fixture *f = *state;
  assert_int_equal(time_of(f), NET_NS);
  assert_ok(f->engine, opcost_engine_set_device(f->engine, "twenty",
                                                "return { gigaops = 20, gb_per_sec = 20 }"));
  assert_int_equal(time_of(f), NET_NS / 2);
}

static void a_bad_device_changes_nothing(void **state) {
  const fixture *f = *state;
  assert_fails(f->engine, opcost_engine_set_device(f->engine, "typo", "return { gigaop = 1 }"),
               OPCOST_ERROR_RULE, "did you mean 'gigaops'");
  assert_fails(f->engine, opcost_engine_set_device(f->engine, "h1000", NULL), OPCOST_ERROR_FILE,
               "unknown device 'h1000'");
  assert_int_equal(time_of(f), NET_NS);
}

static void rules_are_stacked_until_they_are_cleared(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "lower", RELU_TAKES("1")));
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "upper", RELU_TAKES("2")));
  assert_int_equal(time_of(f), DENSE_NS + 2);
  assert_ok(f->engine, opcost_engine_clear_rules(f->engine));
  assert_int_equal(time_of(f), NET_NS);
}

static void bad_rules_change_nothing(void **state) {
  const fixture *f = *state;
  assert_fails(f->engine, opcost_engine_add_rules(f->engine, "mine", "\nreturn +"),
               OPCOST_ERROR_RULE, "mine:2:");
  assert_int_equal(time_of(f), NET_NS);
}

static void a_name_is_looked_up_in_an_added_folder(void **state) {
  const fixture *f = *state;
  mkdir("added", 0777);
  write_file("added/mine.lua", RELU_TAKES("3"));
  assert_ok(f->engine, opcost_engine_add_path(f->engine, "added"));
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "mine", NULL));
  assert_int_equal(time_of(f), DENSE_NS + 3);
}

static void a_reload_reads_an_edited_file(void **state) {
  const fixture *f = *state;
  write_file("edited.lua", RELU_TAKES("1"));
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "edited.lua", NULL));
  write_file("edited.lua", RELU_TAKES("2"));
  assert_int_equal(time_of(f), DENSE_NS + 1);
  assert_ok(f->engine, opcost_engine_reload(f->engine));
  assert_int_equal(time_of(f), DENSE_NS + 2);
}

static void a_failed_reload_keeps_the_old_rules(void **state) {
  const fixture *f = *state;
  write_file("broken.lua", RELU_TAKES("1"));
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "broken.lua", NULL));
  write_file("broken.lua", "error('half saved')");
  assert_fails(f->engine, opcost_engine_reload(f->engine), OPCOST_ERROR_RULE,
               "broken.lua:1: half saved");
  assert_int_equal(time_of(f), DENSE_NS + 1);
}

static const char tunable[] =
    RULES("rules:param('ns', 5, { min = 1 })"
          "rules:cost('Relu', function(_, ctx) return { time_ns = ctx.params.ns } end)");

static void a_parameter_changes_the_next_estimate(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "tunable", tunable));
  assert_int_equal(time_of(f), DENSE_NS + 5);
  assert_ok(f->engine, opcost_engine_set_param(f->engine, "ns", 7));
  assert_int_equal(time_of(f), DENSE_NS + 7);
}

static void a_parameter_must_exist_and_be_in_bounds(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "tunable", tunable));
  assert_fails(f->engine, opcost_engine_set_param(f->engine, "other", 7), OPCOST_ERROR_ARGUMENT,
               "no parameter 'other'");
  assert_fails(f->engine, opcost_engine_set_param(f->engine, "ns", 0), OPCOST_ERROR_ARGUMENT,
               "at least 1");
}

static void overlap_takes_the_longer_time_until_it_is_unset(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_set_overlap(f->engine, OPCOST_OVERLAP_ON));
  assert_int_equal(time_of(f), 800 + 2000);
  assert_ok(f->engine, opcost_engine_set_overlap(f->engine, OPCOST_OVERLAP_DEFAULT));
  assert_int_equal(time_of(f), NET_NS);
}

static void limits_stop_a_rule_until_they_are_lifted(void **state) {
  const fixture *f = *state;
  static const char slow[] = RULES("rules:cost('Relu', function() for _ = 1, 1000000 do end end)");
  opcost_report *report = NULL;
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "slow", slow));
  assert_ok(f->engine, opcost_engine_set_limits(f->engine, 500000, 0));
  assert_fails(f->engine, opcost_estimate(&report, f->model), OPCOST_ERROR_RULE,
               "node 'relu' (Relu): slow:1: still running after 500000 instructions");
  assert_null(report);
  assert_ok(f->engine, opcost_engine_set_limits(f->engine, 0, 0));
  assert_int_equal(time_of(f), NET_NS);
}

static void a_limit_cannot_be_negative(void **state) {
  const fixture *f = *state;
  assert_fails(f->engine, opcost_engine_set_limits(f->engine, 0, -1), OPCOST_ERROR_ARGUMENT,
               "negative");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_device_is_set_from_source),
      TEST(a_bad_device_changes_nothing),
      TEST(rules_are_stacked_until_they_are_cleared),
      TEST(bad_rules_change_nothing),
      TEST(a_name_is_looked_up_in_an_added_folder),
      TEST(a_reload_reads_an_edited_file),
      TEST(a_failed_reload_keeps_the_old_rules),
      TEST(a_parameter_changes_the_next_estimate),
      TEST(a_parameter_must_exist_and_be_in_bounds),
      TEST(overlap_takes_the_longer_time_until_it_is_unset),
      TEST(limits_stop_a_rule_until_they_are_lifted),
      TEST(a_limit_cannot_be_negative),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
