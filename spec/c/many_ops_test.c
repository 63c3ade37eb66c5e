/* The C API: many ops in one call, inferred or as in a graph, and the cache of single ops. */
#include <string.h>

#include "support.h"

static const opcost_op_options inferred = {sizeof inferred, .infer = true};
static const opcost_op_options in_graph = {sizeof in_graph, .in_graph = true};

static opcost_op op_of(const char *type, const opcost_tensor *inputs, size_t count) {
  return (opcost_op){.type = type, .inputs = inputs, .input_count = count};
}

static const opcost_node *node_of(opcost_engine *engine, opcost_op op,
                                  const opcost_op_options *options) {
  const opcost_node *const *nodes = NULL;
  assert_ok(engine, opcost_estimate_ops(&nodes, engine, &op, 1, options));
  return nodes[0];
}

static const opcost_node *single(opcost_engine *engine, opcost_op op) {
  const opcost_node *node = NULL;
  assert_ok(engine, opcost_estimate_op(&node, engine, &op));
  return node;
}

/* There are more than the cache keeps. */
static void each_of_many_ops_gets_its_own_node(void **state) {
  enum { COUNT = 30000 };
  static int64_t sizes[COUNT];
  static opcost_tensor tensors[COUNT];
  static opcost_op ops[COUNT];
  const fixture *f = *state;
  for (int i = 0; i < COUNT; i++) {
    sizes[i] = i;
    tensors[i] = (opcost_tensor){.dtype = "float32", .rank = 1, .dims = &sizes[i]};
    ops[i] = op_of("Relu", &tensors[i], 1);
    ops[i].outputs = &tensors[i];
    ops[i].output_count = 1;
  }
  const opcost_node *first = single(f->engine, ops[1]);
  for (int round = 0; round < 2; round++) {
    const opcost_node *const *nodes = NULL;
    assert_ok(f->engine, opcost_estimate_ops(&nodes, f->engine, ops, COUNT, NULL));
    for (int i = 0; i < COUNT; i++) assert_int_equal(nodes[i]->read_bytes, 4 * i);
    assert_string_equal(nodes[0]->op, "Relu");
  }
  assert_string_equal(first->op, "Relu");
}

static void a_wrong_op_is_named_by_its_index(void **state) {
  const fixture *f = *state;
  const opcost_op ops[] = {{.type = "Mine"}, op_of("Relu", &(opcost_tensor){.dtype = "f33"}, 1)};
  const opcost_node *const *nodes = NULL;
  assert_fails(f->engine, opcost_estimate_ops(&nodes, f->engine, ops, 2, NULL),
               OPCOST_ERROR_ARGUMENT, "ops[1]: unknown dtype 'f33'");
  assert_null(nodes);
  assert_fails(f->engine, opcost_estimate_ops(&nodes, f->engine, NULL, 1, NULL),
               OPCOST_ERROR_ARGUMENT, "missing");
  assert_fails(f->engine, opcost_estimate_ops(&nodes, f->engine, ops, 1, &(opcost_op_options){0}),
               OPCOST_ERROR_ARGUMENT, "sizeof");
  assert_ok(f->engine, opcost_estimate_ops(&nodes, f->engine, NULL, 0, NULL));
}

static void outputs_are_inferred_and_then_counted(void **state) {
  const fixture *f = *state;
  const opcost_tensor inputs[] = {F32(NULL, 10, 100), F32(NULL, 100, 10)};
  const opcost_node *node = node_of(f->engine, op_of("MatMul", inputs, 2), &inferred);
  assert_int_equal(node->output_count, 1);
  assert_string_equal(node->outputs[0].dtype, "float32");
  assert_memory_equal(node->outputs[0].dims, ((int64_t[]){10, 10}), 2 * sizeof(int64_t));
  assert_int_equal(node->time_ns, DENSE_NS);
}

static void inference_uses_values_and_the_count_of_outputs(void **state) {
  const fixture *f = *state;
  opcost_tensor inputs[] = {F32(NULL, 10), F32(NULL, 2)};
  inputs[1].dtype = "int64";
  inputs[1].value_count = 2;
  const int64_t *const splits[] = {(const int64_t[]){3, 7}, (const int64_t[]){6, 4}};
  opcost_op op = op_of("Split", inputs, 2);
  op.outputs = (opcost_tensor[2]){{0}};
  op.output_count = 2;
  for (size_t i = 0; i < 2; i++) {
    inputs[1].integers = splits[i];
    assert_int_equal(node_of(f->engine, op, &inferred)->outputs[1].dims[0], splits[i][1]);
  }
}

/* An ATen op has no shape rule, since its file records its outputs. */
static void an_output_that_cannot_be_inferred_is_unknown_and_marks_the_op(void **state) {
  const fixture *f = *state;
  const opcost_tensor inputs[] = {F32(NULL, 2, 3), F32(NULL, 3, 4)};
  opcost_op op = op_of("mm", inputs, 2);
  op.dialect = OPCOST_ATEN;
  const opcost_node *node = node_of(f->engine, op, &inferred);
  assert_int_equal(node->output_count, 1);
  assert_int_equal(node->outputs[0].rank, OPCOST_UNKNOWN_RANK);
  assert_true(node->inaccurate);
}

static void inputs_that_do_not_fit_are_refused(void **state) {
  const fixture *f = *state;
  const opcost_tensor inputs[] = {F32(NULL, 2, 3), F32(NULL, 4, 5)};
  const opcost_op op = op_of("MatMul", inputs, 2);
  const opcost_node *const *nodes = NULL;
  assert_fails(f->engine, opcost_estimate_ops(&nodes, f->engine, &op, 1, &inferred),
               OPCOST_ERROR_RULE, "ops[0]: node 'MatMul' (MatMul)");
}

static void in_a_graph_an_op_lacks_the_bias_of_a_benchmark(void **state) {
  const fixture *f = *state;
  const opcost_op op = op_of("Relu", &F32(NULL, 10, 100), 1);
  const char *biased = "return { gigaops = 10, gb_per_sec = 10, record_launch_ns = 50 }";
  assert_ok(f->engine, opcost_engine_set_device(f->engine, "biased", biased));
  assert_int_equal(node_of(f->engine, op, &inferred)->time_ns, RELU_NS + 50);
  assert_int_equal(node_of(f->engine, op, &in_graph)->time_ns, RELU_NS);
}

static int64_t time_of_graph(opcost_engine *engine, const opcost_tensor *inputs) {
  opcost_builder *builder = NULL;
  opcost_model *model = NULL;
  assert_ok(engine, opcost_builder_new(&builder, engine, NULL));
  assert_ok(engine, opcost_builder_add_input(builder, &inputs[0]));
  assert_ok(engine, opcost_builder_add_weight(builder, &inputs[1]));
  assert_ok(engine, add_node(builder, "MatMul", "y", (const char *const[]){"x", "w", NULL}));
  assert_ok(engine, opcost_builder_finish(&model, builder));
  int64_t time_ns = totals_of(engine, model).time_ns;
  opcost_model_free(model);
  opcost_builder_free(builder);
  return time_ns;
}

static void in_a_graph_an_op_takes_as_long_as_a_model_of_it(void **state) {
  const fixture *f = *state;
  const opcost_tensor inputs[] = {F32("x", 64, 512), F32("w", 512, 512)};
  const opcost_op_options options = {sizeof options, .in_graph = true, .weights = 1 << 1};
  const char *const devices[] = {"h100", "xeon-8480", "h100"};
  for (size_t i = 0; i < 3; i++) {
    assert_ok(f->engine, opcost_engine_set_device(f->engine, devices[i], NULL));
    const opcost_node *node = node_of(f->engine, op_of("MatMul", inputs, 2), &options);
    assert_int_equal(node->time_ns, time_of_graph(f->engine, inputs));
  }
}

/* ---- The cache ---- */

static opcost_verdict count_calls(opcost_work *work, const opcost_op *op, void *calls) {
  (void)op;
  work->ops = ++*(int *)calls;
  return OPCOST_RULE_DONE;
}

static void only_an_equal_op_is_a_cache_hit(void **state) {
  const fixture *f = *state;
  int calls = 0;
  const opcost_tensor x = F32(NULL, 2);
  const opcost_tensor others[] = {
      F32(NULL, 3),
      F32(NULL, 2, 1),
      {.dtype = "float16", .rank = 1, .dims = x.dims},
      {.dtype = "float32"},
      {.dtype = "float32", .rank = OPCOST_UNKNOWN_RANK},
      {.dtype = "float32", .rank = 1, .dims = x.dims, .value_count = 2, .reals = (double[]){1, 2}},
      {0}};
  const opcost_attr attrs[] = {
      {"a", OPCOST_INTEGER, .integer = 1}, {"a", OPCOST_INTEGER, .integer = 2},
      {"b", OPCOST_INTEGER, .integer = 1}, {"a", OPCOST_BOOLEAN, .integer = 1},
      {"a", OPCOST_TEXT, .text = "x"},     {"a", OPCOST_TEXT, .text = "y"},
      {"a", OPCOST_TENSOR, .tensor = &x},  {"a", OPCOST_TENSOR, .tensor = &others[0]}};
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "*", count_calls, &calls));
  for (int round = 0; round < 2; round++) {
    int64_t expected = 0;
    assert_int_equal(single(f->engine, op_of("Mine", &x, 1))->ops, ++expected);
    assert_int_equal(single(f->engine, op_of("Yours", &x, 1))->ops, ++expected);
    opcost_op op = {.type = "Mine", .outputs = &x, .output_count = 1};
    assert_int_equal(single(f->engine, op)->ops, ++expected);
    op.opset = 9;
    assert_int_equal(single(f->engine, op)->ops, ++expected);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
      assert_int_equal(single(f->engine, op_of("Mine", &others[i], 1))->ops, ++expected);
    for (size_t i = 0; i < sizeof attrs / sizeof *attrs; i++) {
      op = (opcost_op){.type = "Mine", .attrs = &attrs[i], .attr_count = 1};
      assert_int_equal(single(f->engine, op)->ops, ++expected);
    }
  }
}

static void a_cache_hit_has_its_own_name_and_a_rule_may_read_that(void **state) {
  const fixture *f = *state;
  const char *rules = RULES("rules:cost('Named', function(op) return { ops = #op.name } end)");
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "named", rules));
  const char *const names[] = {"a", "bb", "a"};
  for (size_t i = 0; i < 3; i++) {
    opcost_op op = {.type = "Named", .name = names[i]};
    assert_int_equal(single(f->engine, op)->ops, strlen(names[i]));
    assert_int_equal(node_of(f->engine, op, &in_graph)->ops, strlen(names[i]));
    op.type = "Other";
    assert_string_equal(single(f->engine, op)->name, names[i]);
  }
}

static void a_change_of_any_setting_reaches_an_op_asked_before(void **state) {
  const fixture *f = *state;
  const opcost_op op = op_of("Mine", &F32(NULL, 100), 1); /* 40 ns of reading */
  const char *rules =
      RULES("rules:param('n', 100) rules:cost('Mine', function(_, c) return {ops=c.params.n} end)");
  assert_int_equal(single(f->engine, op)->time_ns, 40);
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "mine", rules));
  assert_int_equal(single(f->engine, op)->time_ns, 10 + 40);
  assert_ok(f->engine, opcost_engine_set_param(f->engine, "n", 200));
  assert_int_equal(single(f->engine, op)->time_ns, 20 + 40);
  assert_ok(f->engine, opcost_engine_set_device(f->engine, "fast",
                                                "return { gigaops = 20, gb_per_sec = 20 }"));
  assert_int_equal(single(f->engine, op)->time_ns, 10 + 20);
  assert_ok(f->engine, opcost_engine_set_overlap(f->engine, OPCOST_OVERLAP_ON));
  assert_int_equal(single(f->engine, op)->time_ns, 20);
  assert_ok(f->engine, opcost_engine_set_device(f->engine, "ten", TEN));
  assert_int_equal(single(f->engine, op)->time_ns, 40);
}

/* Their attributes alone take more memory than the cache may hold. */
static void a_cache_that_has_been_emptied_works_on(void **state) {
  static int64_t list[400];
  const fixture *f = *state;
  const opcost_attr attr = {"list", OPCOST_INTEGERS, .count = 400, .integers = list};
  const opcost_op op = {.type = "Mine", .attrs = &attr, .attr_count = 1};
  const char *rules = RULES("rules:cost('Mine', function(op) return {ops = op.attrs.list[1]} end)");
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "mine", rules));
  for (int64_t i = 0; i < 6000; i++) {
    list[0] = i / 2;
    assert_int_equal(single(f->engine, op)->ops, i / 2);
  }
}

static void an_op_too_large_for_the_cache_is_worked_out_each_time(void **state) {
  static const int64_t zeros[1000];
  const fixture *f = *state;
  int calls = 0;
  const opcost_attr attr = {"long", OPCOST_INTEGERS, .count = 1000, .integers = zeros};
  const opcost_op op = {.type = "Mine", .attrs = &attr, .attr_count = 1};
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "*", count_calls, &calls));
  assert_int_equal(single(f->engine, op)->ops, 1);
  assert_int_equal(single(f->engine, op)->ops, 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(each_of_many_ops_gets_its_own_node),
      TEST(a_wrong_op_is_named_by_its_index),
      TEST(outputs_are_inferred_and_then_counted),
      TEST(inference_uses_values_and_the_count_of_outputs),
      TEST(an_output_that_cannot_be_inferred_is_unknown_and_marks_the_op),
      TEST(inputs_that_do_not_fit_are_refused),
      TEST(in_a_graph_an_op_lacks_the_bias_of_a_benchmark),
      TEST(in_a_graph_an_op_takes_as_long_as_a_model_of_it),
      TEST(only_an_equal_op_is_a_cache_hit),
      TEST(a_cache_hit_has_its_own_name_and_a_rule_may_read_that),
      TEST(a_change_of_any_setting_reaches_an_op_asked_before),
      TEST(a_cache_that_has_been_emptied_works_on),
      TEST(an_op_too_large_for_the_cache_is_worked_out_each_time),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
