/* The C API: single ops, and C functions as rules. */
#include <string.h>

#include "support.h"

static opcost_status estimate_mul(const opcost_node **out, opcost_engine *engine,
                                  opcost_tensor tensor) {
  const opcost_tensor inputs[] = {tensor, tensor};
  const opcost_op op = {"Mul", .inputs = inputs, .input_count = 2, .outputs = &tensor,
                        .output_count = 1};
  return opcost_estimate_op(out, engine, &op);
}

static void an_op_costs_its_compute_and_its_memory(void **state) {
  const fixture *f = *state;
  const opcost_node *node = NULL;
  assert_ok(f->engine, estimate_mul(&node, f->engine, F32(NULL, 1000)));
  assert_int_equal(node->compute_ns, 100);
  assert_int_equal(node->memory_ns, 1200);
  assert_int_equal(node->time_ns, 1300);
  assert_false(node->inaccurate);
}

static void an_unknown_dim_marks_an_op(void **state) {
  const fixture *f = *state;
  const opcost_node *node = NULL;
  assert_ok(f->engine, estimate_mul(&node, f->engine, F32(NULL, OPCOST_UNKNOWN_DIM, 1000)));
  assert_true(node->inaccurate && node->unknown_shapes);
}

/* Enough that the engine drops what it has kept of the earlier ones, several times. */
static void many_different_ops_each_get_their_own_cost(void **state) {
  const fixture *f = *state;
  const opcost_node *node = NULL;
  for (int64_t size = 1; size <= 10000; size++) {
    assert_ok(f->engine, estimate_mul(&node, f->engine, F32(NULL, size)));
    assert_int_equal(node->read_bytes, 8 * size);
  }
}

static void a_wrong_op_is_refused(void **state) {
  const fixture *f = *state;
  const opcost_node *node = NULL;
  assert_fails(f->engine, opcost_estimate_op(&node, f->engine, NULL), OPCOST_ERROR_ARGUMENT,
               "needs a type");
  assert_fails(f->engine, estimate_mul(&node, f->engine, (opcost_tensor){.dtype = "float33"}),
               OPCOST_ERROR_ARGUMENT, "unknown dtype 'float33'");
  assert_fails(f->engine, estimate_mul(&node, f->engine, F32(NULL, INT64_MAX, 2)),
               OPCOST_ERROR_LIMIT, "overflows 64 bits");
}

static opcost_verdict one_op_per_row(opcost_work *work, const opcost_op *op, void *calls) {
  ++*(int *)calls;
  work->ops = op->inputs[0].dims[0];
  return OPCOST_RULE_DONE;
}

static void a_callback_changes_the_default_work(void **state) {
  const fixture *f = *state;
  int calls = 0;
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "Relu", one_op_per_row, &calls));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, 1 + 800 + DENSE_NS);
  assert_int_equal(calls, 1);
}

static void a_callback_costs_its_operations_under_a_unitless_set(void **state) {
  const fixture *f = *state;
  int calls = 0;
  const opcost_node *node = NULL;
  const opcost_tensor rows = {.dtype = "float32", .rank = 1, .dims = (int64_t[]){7}};
  const opcost_op op = {.type = "Relu", .inputs = &rows, .input_count = 1};
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "tfrt", NULL));
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "Relu", one_op_per_row, &calls));
  assert_ok(f->engine, opcost_estimate_op(&node, f->engine, &op));
  assert_int_equal(node->cost, 7);
}

static opcost_verdict give_verdict(opcost_work *work, const opcost_op *op, void *verdict) {
  work->inaccurate = op->type;
  return *(opcost_verdict *)verdict;
}

static void a_callback_may_pass(void **state) {
  const fixture *f = *state;
  opcost_verdict verdict = OPCOST_RULE_PASS;
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "*", give_verdict, &verdict));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, NET_NS);
}

static void a_failed_callback_gives_its_message_and_the_node(void **state) {
  const fixture *f = *state;
  opcost_verdict verdict = OPCOST_RULE_FAILED;
  opcost_report *report = NULL;
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "MatMul", give_verdict, &verdict));
  assert_fails(f->engine, opcost_estimate(&report, f->model), OPCOST_ERROR_RULE,
               "node 'dense' (MatMul): MatMul");
}

static opcost_verdict call_back_in(opcost_work *work, const opcost_op *op, void *engine) {
  const opcost_node *node = NULL;
  work->time_ns = opcost_estimate_op(&node, engine, op);
  return OPCOST_RULE_DONE;
}

static void a_callback_cannot_call_its_own_engine(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "Relu", call_back_in, f->engine));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, DENSE_NS + OPCOST_ERROR_ARGUMENT);
}

/* Each attribute is named by its kind's place in the list. */
static opcost_verdict check_attrs(opcost_work *work, const opcost_op *op, void *data) {
  (void)data;
  opcost_attr a[8] = {{0}};
  for (size_t i = 0; i < op->attr_count; i++)
    if ((int)op->attrs[i].kind == op->attrs[i].name[0] - '0') a[op->attrs[i].kind] = op->attrs[i];
  for (size_t i = 0; i < 8; i++)
    if (!a[i].name) return OPCOST_RULE_FAILED;
  work->ops = a[0].integer == 3 && a[1].real == 0.5 && a[2].integer == 1 &&
              strcmp(a[3].text, "same") == 0 && a[4].tensor->dims[0] == 9 &&
              a[5].integers[1] == 2 && a[6].reals[0] == 1.5 && strcmp(a[7].texts[0], "tanh") == 0;
  return OPCOST_RULE_DONE;
}

static void every_kind_of_attribute_reaches_a_callback(void **state) {
  const fixture *f = *state;
  const opcost_attr attrs[] = {
      {"0", OPCOST_INTEGER, .integer = 3},
      {"1", OPCOST_REAL, .real = 0.5},
      {"2", OPCOST_BOOLEAN, .integer = 1},
      {"3", OPCOST_TEXT, .text = "same"},
      {"4", OPCOST_TENSOR, .tensor = &F32(NULL, 9)},
      {"5", OPCOST_INTEGERS, .count = 2, .integers = (const int64_t[]){1, 2}},
      {"6", OPCOST_REALS, .count = 1, .reals = (const double[]){1.5}},
      {"7", OPCOST_TEXTS, .count = 1, .texts = (const char *const[]){"tanh"}},
  };
  const opcost_op op = {"Mine", "my.domain", .attrs = attrs, .attr_count = 8};
  const opcost_node *node = NULL;
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "my.domain:Mine", check_attrs, NULL));
  assert_ok(f->engine, opcost_estimate_op(&node, f->engine, &op));
  assert_int_equal(node->ops, 1);
}

static opcost_verdict attrs_as_digits(opcost_work *work, const opcost_op *op, void *data) {
  (void)data;
  for (size_t i = 0; i < op->attr_count; i++) work->ops = 10 * work->ops + op->attrs[i].integer;
  return OPCOST_RULE_DONE;
}

static void a_callback_gets_attributes_in_the_order_of_their_names(void **state) {
  const fixture *f = *state;
  const opcost_attr attrs[] = {{"b", OPCOST_INTEGER, .integer = 2},
                               {"c", OPCOST_INTEGER, .integer = 3},
                               {"a", OPCOST_INTEGER, .integer = 1}};
  const opcost_op op = {.type = "Mine", .attrs = attrs, .attr_count = 3};
  const opcost_node *node = NULL;
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "Mine", attrs_as_digits, NULL));
  assert_ok(f->engine, opcost_estimate_op(&node, f->engine, &op));
  assert_int_equal(node->ops, 123);
}

static void a_dtype_is_read_afresh_from_a_buffer_that_is_used_again(void **state) {
  const fixture *f = *state;
  char dtype[] = "float32";
  const opcost_tensor x = {.dtype = dtype, .rank = 1, .dims = (int64_t[]){10}};
  const opcost_op op = {.type = "Mine", .inputs = &x, .input_count = 1};
  const opcost_node *node = NULL;
  assert_ok(f->engine, opcost_estimate_op(&node, f->engine, &op));
  assert_int_equal(node->read_bytes, 40);
  memcpy(dtype, "float16", sizeof dtype);
  assert_ok(f->engine, opcost_estimate_op(&node, f->engine, &op));
  assert_int_equal(node->read_bytes, 20);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(an_op_costs_its_compute_and_its_memory),
      TEST(an_unknown_dim_marks_an_op),
      TEST(many_different_ops_each_get_their_own_cost),
      TEST(a_wrong_op_is_refused),
      TEST(a_callback_changes_the_default_work),
      TEST(a_callback_costs_its_operations_under_a_unitless_set),
      TEST(a_callback_may_pass),
      TEST(a_failed_callback_gives_its_message_and_the_node),
      TEST(a_callback_cannot_call_its_own_engine),
      TEST(every_kind_of_attribute_reaches_a_callback),
      TEST(a_callback_gets_attributes_in_the_order_of_their_names),
      TEST(a_dtype_is_read_afresh_from_a_buffer_that_is_used_again),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
