/* The C API: rules in C that start from the work of the layers below, and removing a callback. */
#include <string.h>

#include "support.h"

static opcost_verdict halve(opcost_full_work *work, const opcost_op *op, void *data) {
  (void)op, (void)data;
  work->compute_efficiency /= 2;
  return OPCOST_RULE_DONE;
}

static void halving_an_efficiency_doubles_the_compute(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_add_adjuster(f->engine, "MatMul", halve, NULL));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, NET_NS + 2000);
  assert_ok(f->engine, opcost_engine_add_adjuster(f->engine, "MatMul", halve, NULL));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, NET_NS + 6000);
}

static opcost_verdict give_verdict(opcost_full_work *work, const opcost_op *op, void *verdict) {
  (void)work, (void)op;
  return *(const opcost_verdict *)verdict;
}

static void changing_nothing_changes_no_figure(void **state) {
  const fixture *f = *state;
  opcost_verdict done = OPCOST_RULE_DONE;
  opcost_model *model = NULL;
  assert_ok(f->engine, opcost_model_open(&model, f->engine, EXAMPLES "/resnet50.onnx", NULL));
  assert_ok(f->engine, opcost_model_bind_dim(model, "batch", 8));
  const char *const devices[] = {"h100", "xeon-8480"};
  for (size_t i = 0; i < 2; i++) {
    assert_ok(f->engine, opcost_engine_set_device(f->engine, devices[i], NULL));
    opcost_totals before = totals_of(f->engine, model);
    assert_ok(f->engine, opcost_engine_add_adjuster(f->engine, "*", give_verdict, &done));
    opcost_totals after = totals_of(f->engine, model);
    assert_int_equal(after.time_ns, before.time_ns);
    assert_int_equal(after.read_bytes, before.read_bytes);
    assert_int_equal(after.peak_bytes, before.peak_bytes);
    assert_ok(f->engine, opcost_engine_remove_adjuster(f->engine, "*", give_verdict, &done));
  }
  opcost_model_free(model);
}

static void an_adjuster_can_pass_or_fail(void **state) {
  const fixture *f = *state;
  opcost_verdict verdict = OPCOST_RULE_PASS;
  opcost_report *report = NULL;
  assert_ok(f->engine, opcost_engine_add_adjuster(f->engine, "Relu", give_verdict, &verdict));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, NET_NS);
  verdict = OPCOST_RULE_FAILED;
  assert_ok(f->engine, opcost_engine_reload(f->engine));
  assert_fails(f->engine, opcost_estimate(&report, f->model), OPCOST_ERROR_RULE,
               "node 'relu' (Relu): the callback failed");
}

/* An Identity is free, whatever its size. */
static void an_unknown_dim_marks_an_op_unless_the_adjuster_passes(void **state) {
  const fixture *f = *state;
  const opcost_tensor x = F32(NULL, OPCOST_UNKNOWN_DIM);
  const opcost_op op = {"Identity", .inputs = &x, .input_count = 1, .outputs = &x,
                        .output_count = 1};
  const opcost_node *node = NULL;
  opcost_verdict verdict = OPCOST_RULE_PASS;
  assert_ok(f->engine, opcost_engine_add_adjuster(f->engine, "*", give_verdict, &verdict));
  assert_ok(f->engine, opcost_estimate_op(&node, f->engine, &op));
  assert_false(node->inaccurate);
  verdict = OPCOST_RULE_DONE;
  assert_ok(f->engine, opcost_engine_reload(f->engine));
  assert_ok(f->engine, opcost_estimate_op(&node, f->engine, &op));
  assert_true(node->inaccurate);
}

static opcost_verdict set_every_field(opcost_full_work *w, const opcost_op *op, void *data) {
  static const opcost_other_kernel kernel = {sizeof kernel, "copy", 2, 3, 4, 5, 6, 7, true};
  static const opcost_other_kernel *const kernels[] = {&kernel};
  (void)op, (void)data;
  w->inputs[1]->bytes = 31;
  w->inputs[1]->packed = 32;
  w->outputs[0]->alias = 1;
  w->outputs[0]->layout = "tiled";
  *w = (opcost_full_work){.macs = 1,
                          .ops = 2,
                          .recomputed_macs = 1,
                          .read_bytes = w->read_bytes,
                          .written_bytes = 4,
                          .unit = "vector",
                          .dtype = "tf32",
                          .compute_efficiency = 0.5,
                          .memory_efficiency = 0.25,
                          .kernel = "main",
                          .launches = 5,
                          .kernels = kernels,
                          .kernel_count = 1,
                          .overhead_ns = 6,
                          .stall_ns = 7,
                          .floor_ns = 8,
                          .link_ns = 9,
                          .compute_ns = 10,
                          .time_ns = 11,
                          .cost = 12,
                          .fused_into = 0,
                          .persistent_bytes = 13,
                          .params = 14,
                          .output_bytes = 15,
                          .workspace_bytes = 16,
                          .stored_bytes = 17,
                          .capacity_bytes = 18,
                          .family = "mine",
                          .uncalibrated = "new",
                          .inaccurate = "a guess",
                          .persistent = true,
                          .unknown_shapes = true};
  return OPCOST_RULE_DONE;
}

/* It fails on the first field that is not as set_every_field() leaves it. */
static const char check_every_field[] = RULES(
    "rules:cost('MatMul', function(op, ctx) local w = ctx:base(op) local k = w.kernels[1]"
    "  for name, value in pairs { macs = 1, ops = 2, recomputed_macs = 1, written = 4,"
    "    unit = 'vector', dtype = 'tf32', compute_efficiency = 0.5, memory_efficiency = 0.25,"
    "    kernel = 'main', launches = 5, overhead_ns = 6, stall_ns = 7, floor_ns = 8, link_ns = 9,"
    "    compute_ns = 10, time_ns = 11, cost = 12, fused_into = 1, persistent_bytes = 13,"
    "    params = 14, output_bytes = 15, workspace_bytes = 16, stored_bytes = 17,"
    "    capacity_bytes = 18, family = 'mine', uncalibrated = 'new', inaccurate = 'a guess',"
    "    persistent = true, unknown_shapes = true } do assert(w[name] == value, name) end"
    "  for name, value in pairs { name = 'copy', count = 2, read = 3, written = 4, compute_ns = 5,"
    "    stall_ns = 6, overhead_ns = 7, before = true } do assert(k[name] == value, name) end"
    "  assert(w.read[1] == 4000 and w.read[2] == 31 and w.packed[2] == 32, 'inputs')"
    "  assert(w.alias[1] == 2 and w.layout[1] == 'tiled', 'outputs')"
    "  return { time_ns = 77 } end)");

static void every_field_reaches_the_layer_above(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_add_adjuster(f->engine, "MatMul", set_every_field, NULL));
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "check", check_every_field));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, RELU_NS + 77);
}

static opcost_verdict add_a_kernel(opcost_full_work *work, const opcost_op *op, void *kernel) {
  (void)op;
  work->kernels = kernel;
  work->kernel_count = 1;
  return OPCOST_RULE_DONE;
}

static void another_kernel_adds_its_time_and_must_have_its_size(void **state) {
  const fixture *f = *state;
  opcost_other_kernel kernel = {sizeof kernel, .read_bytes = 500};
  const opcost_other_kernel *list = &kernel;
  opcost_report *report = NULL;
  assert_ok(f->engine, opcost_engine_add_adjuster(f->engine, "Relu", add_a_kernel, (void *)&list));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, NET_NS + 50);
  kernel.size = 0;
  assert_ok(f->engine, opcost_engine_reload(f->engine));
  assert_fails(f->engine, opcost_estimate(&report, f->model), OPCOST_ERROR_RULE, "sizeof");
}

static opcost_verdict take_time(opcost_work *work, const opcost_op *op, void *time_ns) {
  (void)op;
  work->time_ns = *(const int64_t *)time_ns;
  return OPCOST_RULE_DONE;
}

static void removing_a_callback_leaves_the_others(void **state) {
  const fixture *f = *state;
  int64_t times[] = {1, 20, 300};
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "Relu", take_time, &times[0]));
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "Relu", take_time, &times[1]));
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "MatMul", take_time, &times[2]));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, 320);
  assert_ok(f->engine, opcost_engine_remove_callback(f->engine, "Relu", take_time, &times[1]));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, 301);
  assert_fails(f->engine, opcost_engine_remove_callback(f->engine, "MatMul", take_time, &times[0]),
               OPCOST_ERROR_ARGUMENT, "no such callback has been added for 'MatMul'");
  assert_ok(f->engine, opcost_engine_remove_callback(f->engine, "Relu", take_time, &times[0]));
  assert_ok(f->engine, opcost_engine_remove_callback(f->engine, "MatMul", take_time, &times[2]));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, NET_NS);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(halving_an_efficiency_doubles_the_compute),
      TEST(changing_nothing_changes_no_figure),
      TEST(an_adjuster_can_pass_or_fail),
      TEST(an_unknown_dim_marks_an_op_unless_the_adjuster_passes),
      TEST(every_field_reaches_the_layer_above),
      TEST(another_kernel_adds_its_time_and_must_have_its_size),
      TEST(removing_a_callback_leaves_the_others),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
