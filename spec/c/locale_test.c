/* A host whose locale has a decimal comma gets the same results, and keeps its locale. */
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "support.h"

/* Fractions pass through a device, a rule file, a text protobuf, MLIR, JSON, CSV and tostring(). */
static const char device[] = "return { gigaops = 2.5, gb_per_sec = tonumber('0.5') }";
static const char rules[] = ALONE("rules:cost('*', function(op)"
                                  "  local text = ('%.2f '):format(0.25) .. tostring(op.attrs.a)"
                                  "  return { ops = 10, read = 1, written = 0, inaccurate = text }"
                                  "end)");
static const char *const models[] = {
    "node { name: 'n' op: 'A' attr { key: 'a' value { f: 1.5 } } }",
    "func.func @main() { \"tf.A\"() {a = 1.5 : f32} : () -> () \n return }",
    "{\"op\": \"A\", \"attrs\": {\"a\": 1.5}}",
};

static int use_commas(void **state) {
  (void)state;
  return !setlocale(LC_ALL, "de_DE") || strcmp(localeconv()->decimal_point, ",") != 0;
}

static void fractions_are_read_and_written_with_a_point(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_set_device(f->engine, "fractions", device));
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "fractions", rules));
  for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
    opcost_model *model = NULL;
    opcost_report *report = NULL;
    const opcost_node *node = NULL;
    assert_ok(f->engine, opcost_model_read(&model, f->engine, models[i], strlen(models[i]), NULL));
    assert_ok(f->engine, opcost_estimate(&report, model));
    assert_ok(f->engine, opcost_report_node(&node, report, 0));
    assert_string_equal(node->reason, "0.25 1.5");
    assert_int_equal(node->time_ns, 4 + 2);
    opcost_report_free(report);
    opcost_model_free(model);
  }
}

static void measured_times_are_read_with_a_point(void **state) {
  const fixture *f = *state;
  write_file("fractions.csv", "name,time_ns\nrelu,1.5e1\n");
  assert_ok(f->engine, opcost_model_measure_file(f->model, "fractions.csv"));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, 15 + DENSE_NS);
}

static void the_host_keeps_its_locale_after_a_failure(void **state) {
  const fixture *f = *state;
  char text[8];
  assert_fails(f->engine, opcost_engine_add_rules(f->engine, "bad", "error(0.5 .. '')"),
               OPCOST_ERROR_RULE, "bad:1: 0.5");
  snprintf(text, sizeof text, "%.1f", 0.5);
  assert_string_equal(text, "0,5");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(fractions_are_read_and_written_with_a_point),
      TEST(measured_times_are_read_with_a_point),
      TEST(the_host_keeps_its_locale_after_a_failure),
  };
  return cmocka_run_group_tests(tests, use_commas, NULL);
}
