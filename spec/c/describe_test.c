/* The C API: what a host can ask about parameters, a model and a whole report. */
#include <math.h>

#include "support.h"

#define RELU_BY_PARAM                                                                              \
  RULES("rules:param('relu_ns', 5, { min = 1, description = 'for one Relu' })"                     \
        "rules:cost('Relu', function(_, ctx) return { time_ns = ctx.params.relu_ns } end)")

static void the_library_knows_its_version(void **state) {
  (void)state;
  assert_string_equal(opcost_version(), OPCOST_VERSION);
}

static void a_param_is_listed_with_its_value_and_bounds(void **state) {
  const fixture *f = *state;
  const opcost_param *params = NULL;
  size_t count = 0;
  assert_ok(f->engine,
            opcost_engine_add_rules(f->engine, "mine",
                                    ALONE("rules:param('b', 5, { min = 1 }) "
                                          "rules:param('a', 2, { description = 'A' })")));
  assert_ok(f->engine, opcost_engine_set_param(f->engine, "b", 7));
  assert_ok(f->engine, opcost_engine_params(&params, &count, f->engine));
  assert_int_equal(count, 2);
  assert_string_equal(params[0].description, "A");
  assert_string_equal(params[1].name, "b");
  assert_string_equal(params[1].rule, "mine:1");
  assert_null(params[1].description);
  assert_true(params[1].value == 7 && params[1].default_value == 5);
  assert_true(params[1].min == 1 && params[1].max == INFINITY);
}

static void an_unset_param_has_its_default_again(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "mine", RELU_BY_PARAM));
  assert_ok(f->engine, opcost_engine_set_param(f->engine, "relu_ns", 7));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, DENSE_NS + 7);
  assert_ok(f->engine, opcost_engine_unset_param(f->engine, "relu_ns"));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, DENSE_NS + 5);
}

static void a_model_lists_its_dims_and_inputs_as_declared(void **state) {
  const fixture *f = *state;
  const opcost_info *info = NULL;
  assert_ok(f->engine, opcost_model_info(&info, f->model));
  assert_int_equal(info->dim_count, 1);
  assert_string_equal(info->dims[0], "batch");
  assert_int_equal(info->input_count, 1);
  assert_string_equal(info->inputs[0].name, "x");
  assert_string_equal(info->inputs[0].dim_names[0], "batch");
  assert_memory_equal(info->inputs[0].dims, ((int64_t[]){OPCOST_UNKNOWN_DIM, 100}),
                      2 * sizeof(int64_t));
}

static void a_summary_says_what_was_used_and_what_was_missing(void **state) {
  const fixture *f = *state;
  opcost_report *report = NULL;
  const opcost_summary *summary = NULL;
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "none", ALONE("")));
  assert_ok(f->engine, opcost_model_bind_dim(f->model, "batch", OPCOST_UNKNOWN_DIM));
  assert_ok(f->engine, opcost_model_measure(f->model, "absent", 1));
  assert_ok(f->engine, opcost_estimate(&report, f->model));
  assert_ok(f->engine, opcost_engine_set_device(f->engine, "later", TEN));
  assert_ok(f->engine, opcost_report_summary(&summary, report));
  assert_string_equal(summary->device, "ten");
  assert_string_equal(summary->rules[summary->rule_count - 1], "none");
  assert_int_equal(summary->unbound_dim_count, 1);
  assert_string_equal(summary->unbound_dims[0].name, "batch");
  assert_int_equal(summary->unruled_op_count, 2);
  assert_string_equal(summary->unruled_ops[1].op, "MatMul");
  assert_int_equal(summary->unmatched_measurement_count, 1);
  assert_string_equal(summary->unmatched_measurements[0], "absent");
  opcost_report_free(report);
}

static void the_critical_path_of_a_chain_is_all_of_it(void **state) {
  const fixture *f = *state;
  opcost_report *report = NULL;
  const size_t *path = NULL;
  size_t count = 0;
  assert_ok(f->engine, opcost_estimate(&report, f->model));
  assert_ok(f->engine, opcost_report_critical_path(&path, &count, report));
  assert_int_equal(count, 2);
  assert_true(path[0] == 0 && path[1] == 1);
  opcost_report_free(report);
}

static opcost_verdict takes_given_time(opcost_work *work, const opcost_op *op, void *time_ns) {
  (void)op;
  work->time_ns = *(const int64_t *)time_ns;
  return OPCOST_RULE_DONE;
}

static void a_reload_asks_a_callback_again(void **state) {
  const fixture *f = *state;
  int64_t time_ns = 1;
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "Relu", takes_given_time, &time_ns));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, DENSE_NS + 1);
  time_ns = 2;
  assert_ok(f->engine, opcost_engine_reload(f->engine));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, DENSE_NS + 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_library_knows_its_version),
      TEST(a_param_is_listed_with_its_value_and_bounds),
      TEST(an_unset_param_has_its_default_again),
      TEST(a_model_lists_its_dims_and_inputs_as_declared),
      TEST(a_summary_says_what_was_used_and_what_was_missing),
      TEST(the_critical_path_of_a_chain_is_all_of_it),
      TEST(a_reload_asks_a_callback_again),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
