/* The C API: loops, branches and functions. x is float32[2,3] and w is float32[3,3], so each
 * product of the two is 18 MACs. */
#include "support.h"

enum { PRODUCT_MACS = 18 };

#define SUBGRAPH(...) (&(opcost_subgraph){sizeof(opcost_subgraph), __VA_ARGS__})
#define SCALAR(tensor_name, type) ((opcost_tensor){.name = (tensor_name), .dtype = (type)})

typedef struct building {
  opcost_engine *engine;
  opcost_builder *builder;
  opcost_dialect dialect;
} building;

static void add_input(const building *b, opcost_tensor input) {
  assert_ok(b->engine, opcost_builder_add_input(b->builder, &input));
}

static building start(void **state, opcost_dialect dialect) {
  const fixture *f = *state;
  building b = {f->engine, NULL, dialect};
  assert_ok(b.engine, opcost_builder_new(&b.builder, b.engine, NULL));
  add_input(&b, F32("x", 2, 3));
  assert_ok(b.engine, opcost_builder_add_weight(b.builder, &F32("w", 3, 3)));
  return b;
}

static void add_constant(const building *b, const char *name, const char *dtype, int64_t value) {
  opcost_tensor constant = {name, dtype, .value_count = 1, .integers = &value};
  assert_ok(b->engine, opcost_builder_add_weight(b->builder, &constant));
}

static void add_op(const building *b, const char *type, const char *output,
                   const char *const *inputs) {
  opcost_tensor named[8] = {{0}};
  opcost_op op = {type, .dialect = b->dialect, .inputs = named,
                  .outputs = &(opcost_tensor){.name = output}, .output_count = 1};
  for (; inputs[op.input_count]; op.input_count++)
    named[op.input_count].name = inputs[op.input_count];
  assert_ok(b->engine, opcost_builder_add_node(b->builder, &op));
}

static void begin_body(const building *b, const char *attribute) {
  assert_ok(b->engine, opcost_builder_begin_body(b->builder, SUBGRAPH(.attribute = attribute)));
}

static void end_with(const building *b, const char *const *outputs) {
  for (; *outputs; outputs++) assert_ok(b->engine, opcost_builder_add_output(b->builder, *outputs));
  assert_ok(b->engine, opcost_builder_end(b->builder));
}

/* A function of x and w that multiplies them once or twice. */
static void add_function(const building *b, const char *name, const char *product, bool twice) {
  assert_ok(b->engine, opcost_builder_begin_function(b->builder, name));
  add_input(b, F32("x", 2, 3));
  add_input(b, F32("w", 3, 3));
  add_op(b, product, "once", NAMES("x", "w"));
  if (twice) add_op(b, product, "twice", NAMES("once", "w"));
  end_with(b, NAMES(twice ? "twice" : "once"));
}

static opcost_totals finish(const building *b) {
  opcost_model *model = NULL;
  const opcost_info *info = NULL;
  assert_ok(b->engine, opcost_builder_finish(&model, b->builder));
  opcost_builder_free(b->builder);
  assert_ok(b->engine, opcost_model_info(&info, model));
  assert_int_equal(info->input_count, 1);
  opcost_totals totals = totals_of(b->engine, model);
  opcost_model_free(model);
  return totals;
}

static void an_onnx_loop_runs_its_body_for_each_trip(void **state) {
  building b = start(state, OPCOST_ONNX);
  add_constant(&b, "trips", "int64", 5);
  add_op(&b, "Loop", "y", NAMES("trips", "", "x"));
  begin_body(&b, "body");
  add_input(&b, SCALAR("trip", "int64"));
  add_input(&b, SCALAR("go_on", "bool"));
  add_input(&b, F32("state", 2, 3));
  add_op(&b, "MatMul", "next", NAMES("state", "w"));
  end_with(&b, NAMES("go_on", "next"));
  add_op(&b, "MatMul", "z", NAMES("y", "w"));
  opcost_totals totals = finish(&b);
  assert_int_equal(totals.macs, (5 + 1) * PRODUCT_MACS);
  assert_false(totals.inaccurate);
}

static void bodies_nest_and_read_the_tensors_around_them(void **state) {
  building b = start(state, OPCOST_ONNX);
  add_constant(&b, "no", "bool", 0);
  add_op(&b, "If", "y", NAMES("no"));
  begin_body(&b, "then_branch");
  end_with(&b, NAMES("x"));
  begin_body(&b, "else_branch");
  add_op(&b, "If", "inner", NAMES("no"));
  begin_body(&b, "then_branch");
  end_with(&b, NAMES("x"));
  begin_body(&b, "else_branch");
  add_op(&b, "MatMul", "product", NAMES("x", "w"));
  end_with(&b, NAMES("product"));
  end_with(&b, NAMES("inner"));
  assert_int_equal(finish(&b).macs, PRODUCT_MACS);
}

static void a_node_of_any_dialect_calls_a_function(void **state) {
  static const struct {
    opcost_dialect dialect;
    const char *product, *call;
  } dialects[] = {{OPCOST_ONNX, "MatMul", "local:f"},
                  {OPCOST_TENSORFLOW, "MatMul", "f"},
                  {OPCOST_STABLEHLO, "stablehlo:dot", "f"}};
  for (size_t i = 0; i < sizeof dialects / sizeof *dialects; i++) {
    building b = start(state, dialects[i].dialect);
    add_function(&b, "f", dialects[i].product, true);
    add_op(&b, dialects[i].call, "y", NAMES("x", "w"));
    assert_ok(b.engine, opcost_builder_use_function(b.builder, SUBGRAPH(.name = "f")));
    assert_int_equal(finish(&b).macs, 2 * PRODUCT_MACS);
  }
}

static void a_tensorflow_case_has_a_list_of_functions(void **state) {
  for (int64_t taken = 0; taken < 2; taken++) {
    building b = start(state, OPCOST_TENSORFLOW);
    add_function(&b, "short", "MatMul", false);
    add_function(&b, "long", "MatMul", true);
    add_constant(&b, "taken", "int32", taken);
    add_op(&b, "Case", "y", NAMES("taken", "x", "w"));
    assert_ok(b.engine,
              opcost_builder_use_function(b.builder, SUBGRAPH("short", "branches", true)));
    assert_ok(b.engine, opcost_builder_use_function(b.builder, SUBGRAPH("long", "branches", true)));
    assert_int_equal(finish(&b).macs, (taken + 1) * PRODUCT_MACS);
  }
}

static void a_stablehlo_branch_has_regions(void **state) {
  building b = start(state, OPCOST_STABLEHLO);
  add_constant(&b, "yes", "bool", 1);
  add_op(&b, "stablehlo:if", "y", NAMES("yes"));
  begin_body(&b, "region1");
  add_op(&b, "stablehlo:dot", "product", NAMES("x", "w"));
  end_with(&b, NAMES("product"));
  begin_body(&b, "region2");
  end_with(&b, NAMES("x"));
  assert_int_equal(finish(&b).macs, PRODUCT_MACS);
}

static void an_aten_region_is_an_argument(void **state) {
  building b = start(state, OPCOST_ATEN);
  add_op(&b, "higher_order:wrap", "y", NAMES("x", "w"));
  begin_body(&b, "arg1");
  add_input(&b, F32("left", 2, 3));
  add_input(&b, F32("right", 3, 3));
  const opcost_tensor operands[] = {{.name = "left"}, {.name = "right"}};
  const opcost_attr attrs[] = {{"equation", OPCOST_TEXT, .text = "ij,jk->ik"},
                               {"_inputs", OPCOST_NAMED_INTEGERS, .count = 2,
                                .texts = NAMES("tensors", "tensors"),
                                .integers = (int64_t[]){1, 2}}};
  const opcost_op product = {"einsum",
                             .dialect = OPCOST_ATEN,
                             .attrs = attrs,
                             .attr_count = 2,
                             .inputs = operands,
                             .input_count = 2,
                             .outputs = &F32("product", 2, 3),
                             .output_count = 1};
  assert_ok(b.engine, opcost_builder_add_node(b.builder, &product));
  end_with(&b, NAMES("product"));
  assert_int_equal(finish(&b).macs, PRODUCT_MACS);
}

static void refuses(const building *b, opcost_status status, const char *words) {
  assert_fails(b->engine, status, OPCOST_ERROR_ARGUMENT, words);
  opcost_builder_free(b->builder);
}

static void calls_out_of_order_are_refused(void **state) {
  building b = start(state, OPCOST_ONNX);
  refuses(&b, opcost_builder_begin_body(b.builder, SUBGRAPH(.attribute = "body")), "node first");
  b = start(state, OPCOST_ONNX);
  refuses(&b, opcost_builder_end(b.builder), "no body or function has been begun");
  b = start(state, OPCOST_ONNX);
  refuses(&b, opcost_builder_use_function(b.builder, SUBGRAPH(.name = "f")), "no function 'f'");
  b = start(state, OPCOST_ONNX);
  add_function(&b, "f", "MatMul", false);
  refuses(&b, opcost_builder_begin_function(b.builder, "f"), "two functions are called 'f'");

  opcost_model *model = NULL;
  b = start(state, OPCOST_ONNX);
  add_op(&b, "If", "y", NAMES("x"));
  begin_body(&b, "then_branch");
  refuses(&b, opcost_builder_finish(&model, b.builder), "'then_branch' has been begun");
}

static void a_function_cannot_call_itself(void **state) {
  building b = start(state, OPCOST_ONNX);
  opcost_model *model = NULL;
  assert_ok(b.engine, opcost_builder_begin_function(b.builder, "f"));
  add_op(&b, "f", "y", NAMES(NULL));
  assert_ok(b.engine, opcost_builder_use_function(b.builder, SUBGRAPH(.name = "f")));
  end_with(&b, NAMES("y"));
  assert_fails(b.engine, opcost_builder_finish(&model, b.builder), OPCOST_ERROR_INPUT,
               "function 'f' calls itself");
  opcost_builder_free(b.builder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(an_onnx_loop_runs_its_body_for_each_trip),
      TEST(bodies_nest_and_read_the_tensors_around_them),
      TEST(a_node_of_any_dialect_calls_a_function),
      TEST(a_tensorflow_case_has_a_list_of_functions),
      TEST(a_stablehlo_branch_has_regions),
      TEST(an_aten_region_is_an_argument),
      TEST(calls_out_of_order_are_refused),
      TEST(a_function_cannot_call_itself),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
