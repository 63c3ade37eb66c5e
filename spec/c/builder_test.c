/* The C API: a model built node by node. */
#include "support.h"

/* The fixture's model, with no outputs named. */
static opcost_builder *start_net(opcost_engine *engine) {
  opcost_builder *builder = NULL;
  opcost_tensor x = F32("x", OPCOST_UNKNOWN_DIM, 100);
  x.dim_names = NAMES("batch");
  assert_ok(engine, opcost_builder_new(&builder, engine, "built"));
  assert_ok(engine, opcost_builder_add_input(builder, &x));
  assert_ok(engine, opcost_builder_add_weight(builder, &F32("w", 100, 10)));
  assert_ok(engine, add_node(builder, "Relu", "a", NAMES("x")));
  assert_ok(engine, add_node(builder, "MatMul", "y", NAMES("a", "w")));
  return builder;
}

static opcost_totals finish(opcost_engine *engine, opcost_builder *builder) {
  opcost_model *model = NULL;
  assert_ok(engine, opcost_builder_finish(&model, builder));
  opcost_builder_free(builder);
  assert_ok(engine, opcost_model_bind_dim(model, "batch", 10));
  opcost_totals totals = totals_of(engine, model);
  opcost_model_free(model);
  return totals;
}

static void a_built_model_costs_what_its_file_does(void **state) {
  const fixture *f = *state;
  opcost_totals totals = finish(f->engine, start_net(f->engine));
  assert_int_equal(totals.time_ns, NET_NS);
  assert_int_equal(totals.peak_bytes, totals_of(f->engine, f->model).peak_bytes);
}

static void an_output_leaves_out_what_it_does_not_need(void **state) {
  const fixture *f = *state;
  opcost_builder *builder = start_net(f->engine);
  assert_ok(f->engine, opcost_builder_add_output(builder, "a"));
  assert_int_equal(finish(f->engine, builder).time_ns, RELU_NS);
}

static void a_declared_output_sizes_an_op_with_no_rule(void **state) {
  const fixture *f = *state;
  opcost_builder *builder = start_net(f->engine);
  const opcost_op op = {"Mine",
                        "my.domain",
                        .inputs = &(opcost_tensor){.name = "y"},
                        .input_count = 1,
                        .outputs = &F32("z", 50),
                        .output_count = 1};
  assert_ok(f->engine, opcost_builder_add_node(builder, &op));
  assert_int_equal(finish(f->engine, builder).inaccurate_ns, (400 + 200) / 10);
}

static void every_call_fails_after_one_has(void **state) {
  const fixture *f = *state;
  opcost_builder *builder = start_net(f->engine);
  opcost_model *model = f->model;
  assert_fails(f->engine, add_node(builder, "Relu", "b", NAMES("nowhere")), OPCOST_ERROR_INPUT,
               "'nowhere'");
  assert_fails(f->engine, opcost_builder_finish(&model, builder), OPCOST_ERROR_ARGUMENT,
               "has failed");
  assert_null(model);
  opcost_builder_free(builder);
}

static void a_builder_may_outlive_its_model_and_its_engine(void **state) {
  fixture *f = *state;
  opcost_builder *builder = start_net(f->engine);
  opcost_model *model = NULL;
  assert_ok(f->engine, opcost_builder_finish(&model, builder));
  assert_fails(f->engine, opcost_builder_add_output(builder, "a"), OPCOST_ERROR_ARGUMENT,
               "finished");
  opcost_model_free(model);
  opcost_engine_free(f->engine);
  f->engine = NULL;
  assert_int_equal(opcost_builder_add_output(builder, "a"), OPCOST_ERROR_ARGUMENT);
  opcost_builder_free(builder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_built_model_costs_what_its_file_does),
      TEST(an_output_leaves_out_what_it_does_not_need),
      TEST(a_declared_output_sizes_an_op_with_no_rule),
      TEST(every_call_fails_after_one_has),
      TEST(a_builder_may_outlive_its_model_and_its_engine),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
