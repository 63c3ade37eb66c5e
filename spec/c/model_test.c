/* The C API: reading and binding a model, walking its report, and the lives of handles. */
#include <stdlib.h>
#include <string.h>

#include "support.h"

static void a_model_is_opened_from_a_path(void **state) {
  const fixture *f = *state;
  opcost_model *model = NULL;
  write_file("net.txtpb", net);
  assert_ok(f->engine, opcost_model_open(&model, f->engine, "net.txtpb", NULL));
  assert_int_equal(totals_of(f->engine, model).params, 1000);
  opcost_model_free(model);
}

static void a_model_does_not_need_its_bytes(void **state) {
  const fixture *f = *state;
  opcost_model *model = NULL;
  char *bytes = strdup(net);
  assert_ok(f->engine, opcost_model_read(&model, f->engine, bytes, strlen(net), NULL));
  memset(bytes, 0, strlen(net));
  free(bytes);
  assert_int_equal(totals_of(f->engine, model).macs, 1000);
  opcost_model_free(model);
}

static void a_refusal_has_a_status_and_names_the_file(void **state) {
  const fixture *f = *state;
  opcost_model *model = f->model;
  assert_fails(f->engine, opcost_model_open(&model, f->engine, "missing.onnx", NULL),
               OPCOST_ERROR_FILE, "missing.onnx: No such file");
  assert_null(model);
  assert_fails(
      f->engine,
      opcost_model_read(&model, f->engine, "hello", 5, &(opcost_read_options){.name = "m"}),
      OPCOST_ERROR_INPUT, "m: not a model");
}

static void a_dim_is_bound_again_and_unbound(void **state) {
  const fixture *f = *state;
  assert_int_equal(totals_of(f->engine, f->model).macs, 10000);
  assert_ok(f->engine, opcost_model_bind_dim(f->model, "batch", 3));
  assert_int_equal(totals_of(f->engine, f->model).macs, 3000);
  assert_ok(f->engine, opcost_model_bind_dim(f->model, "batch", OPCOST_UNKNOWN_DIM));
  assert_true(totals_of(f->engine, f->model).inaccurate);
}

static void an_unknown_dim_is_refused(void **state) {
  const fixture *f = *state;
  assert_fails(f->engine, opcost_model_bind_dim(f->model, "bach", 3), OPCOST_ERROR_ARGUMENT,
               "'batch'");
}

static void an_input_takes_a_shape(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_model_set_input(f->model, &F32("x", 7, 100)));
  assert_int_equal(totals_of(f->engine, f->model).macs, 7000);
}

static void an_input_cannot_be_missing(void **state) {
  const fixture *f = *state;
  assert_fails(f->engine, opcost_model_set_input(f->model, NULL), OPCOST_ERROR_ARGUMENT, "missing");
  assert_fails(f->engine, opcost_model_set_value(f->model, NULL), OPCOST_ERROR_ARGUMENT, "missing");
  assert_fails(f->engine, opcost_model_set_input(f->model, &(opcost_tensor){"x", .rank = 2}),
               OPCOST_ERROR_ARGUMENT, "missing");
}

static void a_value_cannot_be_missing(void **state) {
  const fixture *f = *state;
  assert_fails(f->engine, opcost_model_set_value(f->model, &(opcost_tensor){"x", .value_count = 2}),
               OPCOST_ERROR_ARGUMENT, "missing");
}

static void an_input_takes_a_value(void **state) {
  const fixture *f = *state;
  static const char fill[] =
      "ir_version: 10 opset_import { version: 20 } graph {"
      "  input { name: 's' type { tensor_type { elem_type: 7 shape { dim { dim_value: 2 } } } } }"
      "  node { op_type: 'ConstantOfShape' input: 's' output: 'a' }"
      "  node { op_type: 'MatMul' input: ['a', 'a'] output: 'y' } output { name: 'y' } }";
  const opcost_tensor value = {"s", .value_count = 2, .integers = (const int64_t[]){5, 5}};
  opcost_model *model = NULL;
  assert_ok(f->engine, opcost_model_read(&model, f->engine, fill, strlen(fill), NULL));
  assert_ok(f->engine, opcost_model_set_value(model, &value));
  assert_int_equal(totals_of(f->engine, model).macs, 125);
  opcost_model_free(model);
}

static void a_fetch_leaves_out_what_it_does_not_need(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_model_fetch(f->model, "a"));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, RELU_NS);
}

static void a_measured_time_beats_the_rule(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_model_measure(f->model, "dense", 50));
  assert_fails(f->engine, opcost_model_measure(f->model, "dense", -1), OPCOST_ERROR_ARGUMENT,
               "negative");
  assert_int_equal(totals_of(f->engine, f->model).time_ns, RELU_NS + 50);
}

static void measured_times_come_from_a_file(void **state) {
  const fixture *f = *state;
  write_file("times.csv", "name,time_ns\nrelu,3\ndense,4\n");
  assert_ok(f->engine, opcost_model_measure_file(f->model, "times.csv"));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, 7);
}

static void a_report_lends_its_nodes_and_outputs(void **state) {
  const fixture *f = *state;
  opcost_report *report = NULL;
  const opcost_node *node = NULL;
  const opcost_tensor *outputs = NULL;
  size_t count = 0;
  assert_ok(f->engine, opcost_estimate(&report, f->model));
  assert_ok(f->engine, opcost_report_node(&node, report, 1));
  assert_string_equal(node->name, "dense");
  assert_string_equal(node->inputs[1].name, "w");
  assert_int_equal(node->start_ns, RELU_NS);
  assert_fails(f->engine, opcost_report_node(&node, report, 2), OPCOST_ERROR_ARGUMENT, "no node 2");
  assert_ok(f->engine, opcost_report_outputs(&outputs, &count, report));
  assert_int_equal(count, 1);
  assert_memory_equal(outputs[0].dims, ((int64_t[]){10, 10}), 2 * sizeof(int64_t));
  opcost_report_free(report);
}

static void a_report_keeps_its_figures_through_later_changes(void **state) {
  const fixture *f = *state;
  static const char other[] = ALONE("rules:cost('*', function() return { ops = 1 } end)");
  opcost_report *report = NULL;
  const opcost_node *node = NULL;
  assert_ok(f->engine, opcost_estimate(&report, f->model));
  assert_ok(f->engine, opcost_model_bind_dim(f->model, "batch", 1));
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "other", other));
  assert_int_equal(totals_of(f->engine, f->model).ops, 2);
  assert_ok(f->engine, opcost_report_node(&node, report, 1));
  assert_int_equal(node->macs, 10000);
  assert_non_null(strstr(node->rule, "ops/onnx/"));
  opcost_report_free(report);
}

static void handles_are_freed_in_any_order(void **state) {
  (void)state;
  static const char *const orders[] = {"emr", "erm", "mer", "mre", "rem", "rme"};
  for (size_t i = 0; i < sizeof orders / sizeof *orders; i++) {
    fixture *f = NULL;
    opcost_report *report = NULL;
    assert_int_equal(set_up((void **)&f), 0);
    assert_ok(f->engine, opcost_estimate(&report, f->model));
    for (const char *handle = orders[i]; *handle; handle++) {
      if (*handle == 'e') opcost_engine_free(f->engine);
      if (*handle == 'm') opcost_model_free(f->model);
      if (*handle != 'r') continue;
      assert_int_equal(opcost_report_totals(report)->time_ns, NET_NS);
      opcost_report_free(report);
    }
    free(f);
  }
}

static void a_handle_that_outlives_its_engine_fails(void **state) {
  fixture *f = *state;
  opcost_report *report = NULL, *later = NULL;
  const opcost_node *node = NULL;
  assert_ok(f->engine, opcost_estimate(&report, f->model));
  opcost_engine_free(f->engine);
  f->engine = NULL;
  assert_int_equal(opcost_estimate(&later, f->model), OPCOST_ERROR_ARGUMENT);
  assert_int_equal(opcost_report_node(&node, report, 0), OPCOST_ERROR_ARGUMENT);
  opcost_report_free(report);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_model_is_opened_from_a_path),
      TEST(a_model_does_not_need_its_bytes),
      TEST(a_refusal_has_a_status_and_names_the_file),
      TEST(a_dim_is_bound_again_and_unbound),
      TEST(an_unknown_dim_is_refused),
      TEST(an_input_takes_a_shape),
      TEST(an_input_cannot_be_missing),
      TEST(a_value_cannot_be_missing),
      TEST(an_input_takes_a_value),
      TEST(a_fetch_leaves_out_what_it_does_not_need),
      TEST(a_measured_time_beats_the_rule),
      TEST(measured_times_come_from_a_file),
      TEST(a_report_lends_its_nodes_and_outputs),
      TEST(a_report_keeps_its_figures_through_later_changes),
      TEST(handles_are_freed_in_any_order),
      TEST(a_handle_that_outlives_its_engine_fails),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
