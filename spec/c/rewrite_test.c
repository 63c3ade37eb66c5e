/* The C API: rewrites, a model's graph, and placing built nodes. */
#include <string.h>

#include "support.h"

static const char DROP[] =
    "return { params = { op = 'Tanh' }, run = function(graph, params)\n"
    "  for _, node in ipairs(graph:nodes()) do\n"
    "    if node.type == params.op then graph:redirect(node.outputs[1], node.inputs[1]) end\n"
    "  end\n"
    "end }";

static const opcost_attr RELU = {.name = "op", .kind = OPCOST_TEXT, .text = "Relu"};

static void a_rewrite_holds_until_it_is_cleared(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_model_add_rewrite(f->model, "drop", DROP, &RELU, 1));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, DENSE_NS);
  assert_ok(f->engine, opcost_model_clear_rewrites(f->model));
  assert_int_equal(totals_of(f->engine, f->model).time_ns, NET_NS);
}

static void a_report_keeps_its_rewrites_notes_after_its_model_is_freed(void **state) {
  fixture *f = *state;
  write_file("drop_rewrite.lua", DROP);
  assert_ok(f->engine, opcost_model_add_rewrite(f->model, "drop_rewrite.lua", NULL, NULL, 0));
  opcost_report *report = NULL;
  assert_ok(f->engine, opcost_estimate(&report, f->model));
  opcost_model_free(f->model);
  f->model = NULL;
  const opcost_summary *summary = NULL;
  assert_ok(f->engine, opcost_report_summary(&summary, report));
  assert_int_equal(summary->rewrite_note_count, 1);
  assert_string_equal(summary->rewrite_notes[0], "The rewrite drop_rewrite.lua changed nothing.");
  opcost_report_free(report);
}

static void add_shipped(const fixture *f, const char *name, opcost_attr param) {
  assert_ok(f->engine, opcost_model_add_rewrite(f->model, name, NULL, &param, 1));
}

static void the_shipped_rewrites_go_by_name(void **state) {
  const fixture *f = *state;
  add_shipped(f, "parallel", (opcost_attr){.name = "data", .kind = OPCOST_TEXT, .text = "4"});
  add_shipped(f, "training",
              (opcost_attr){.name = "optimizer", .kind = OPCOST_TEXT, .text = "adamw"});
  add_shipped(f, "precision",
              (opcost_attr){.name = "mode", .kind = OPCOST_TEXT, .text = "float16"});
  opcost_totals totals = totals_of(f->engine, f->model);
  assert_int_equal(totals.macs, 2 * 10 * 100 * 10); /* the input needs no gradient */
  assert_int_equal(totals.gradient_bytes, 100 * 10 * 2);
  assert_int_equal(totals.devices, 4);
}

static void a_faulty_rewrite_is_a_status(void **state) {
  const fixture *f = *state;
  const opcost_attr misspelt = {.name = "po", .kind = OPCOST_TEXT, .text = "Relu"};
  assert_fails(f->engine, opcost_model_add_rewrite(f->model, "drop", DROP, &misspelt, 1),
               OPCOST_ERROR_ARGUMENT, "no parameter 'po'");
  const char *source = "return function(graph) graph:remove(graph:nodes()[1]) end";
  assert_ok(f->engine, opcost_model_add_rewrite(f->model, "bad", source, NULL, 0));
  opcost_report *report = NULL;
  assert_fails(f->engine, opcost_estimate(&report, f->model), OPCOST_ERROR_RULE,
               "bad:1: node 'relu' was removed");
}

static void the_graph_is_that_after_the_rewrites(void **state) {
  const fixture *f = *state;
  const char *json = NULL;
  assert_ok(f->engine, opcost_model_graph_json(&json, f->model));
  assert_non_null(strstr(json, "\"Relu\""));
  assert_ok(f->engine, opcost_model_add_rewrite(f->model, "drop", DROP, &RELU, 1));
  assert_ok(f->engine, opcost_model_graph_json(&json, f->model));
  assert_null(strstr(json, "\"Relu\""));
  assert_non_null(strstr(json, "\"MatMul\""));
}

static void a_builder_places_the_nodes_that_follow(void **state) {
  const fixture *f = *state;
  opcost_builder *builder = NULL;
  assert_ok(f->engine, opcost_builder_new(&builder, f->engine, "built"));
  assert_ok(f->engine, opcost_builder_add_input(builder, &F32("x", 100)));
  assert_ok(f->engine, opcost_builder_place(builder, "net.act", "gpu:1"));
  assert_ok(f->engine, add_node(builder, "Relu", "y", (const char *const[]){"x", NULL}));
  opcost_model *model = NULL;
  assert_ok(f->engine, opcost_builder_finish(&model, builder));
  opcost_report *report = NULL;
  assert_ok(f->engine, opcost_estimate(&report, model));
  const opcost_node *node = NULL;
  assert_ok(f->engine, opcost_report_node(&node, report, 0));
  assert_string_equal(node->scope, "net.act");
  assert_string_equal(node->device, "gpu:1");
  opcost_report_free(report);
  opcost_model_free(model);
  opcost_builder_free(builder);
}

static void a_host_places_nodes_on_devices(void **state) {
  const fixture *f = *state;
  const char *const places[] = {"relu@a", "dense@b"};
  const opcost_attr at = {.name = "at", .kind = OPCOST_TEXTS, .texts = places, .count = 2};
  assert_ok(f->engine, opcost_model_add_rewrite(f->model, "placement", NULL, &at, 1));
  opcost_totals totals = totals_of(f->engine, f->model);
  assert_int_equal(totals.devices, 2);
  assert_int_equal(totals.time_ns, NET_NS + 800); /* the transfer reads and writes the result */
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_rewrite_holds_until_it_is_cleared),
      TEST(a_report_keeps_its_rewrites_notes_after_its_model_is_freed),
      TEST(the_shipped_rewrites_go_by_name),
      TEST(a_faulty_rewrite_is_a_status),
      TEST(the_graph_is_that_after_the_rewrites),
      TEST(a_builder_places_the_nodes_that_follow),
      TEST(a_host_places_nodes_on_devices),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
