/* The C API: copying and editing a model. Neg costs what Relu does. */
#include <stdio.h>
#include <string.h>

#include "support.h"

#define INPUTS(...)                                                                                \
  .inputs = (const opcost_tensor[]){__VA_ARGS__}, .input_count = LENGTH(opcost_tensor, __VA_ARGS__)
#define NODE(...) (&(opcost_new_node){sizeof(opcost_new_node), .op = &(opcost_op){__VA_ARGS__}})

static int64_t time_of(const fixture *f) { return totals_of(f->engine, f->model).time_ns; }

static void a_replacement_keeps_the_name_and_the_readers(void **state) {
  const fixture *f = *state;
  const opcost_new_node *doubled = NODE("Add", INPUTS({.name = "x"}, {.name = "x"}));
  assert_ok(f->engine, opcost_model_replace_node(f->model, "relu", doubled));
  opcost_report *report = NULL;
  const opcost_node *node = NULL;
  assert_ok(f->engine, opcost_estimate(&report, f->model));
  assert_ok(f->engine, opcost_report_node(&node, report, 0));
  assert_string_equal(node->name, "relu");
  assert_string_equal(node->op, "Add");
  assert_int_equal(node->ops, 1000);
  assert_int_equal(opcost_report_totals(report)->time_ns, node->time_ns + DENSE_NS);
  opcost_report_free(report);
}

static void a_new_shape_reaches_the_later_nodes(void **state) {
  const fixture *f = *state;
  const opcost_attr axis = {"axis", OPCOST_INTEGER, .integer = 0};
  const opcost_new_node *rows =
      NODE("Concat", .attrs = &axis, .attr_count = 1, INPUTS({.name = "x"}, {.name = "x"}));
  assert_int_equal(totals_of(f->engine, f->model).macs, 10 * 100 * 10);
  assert_ok(f->engine, opcost_model_replace_node(f->model, "relu", rows));
  assert_int_equal(totals_of(f->engine, f->model).macs, 20 * 100 * 10);
}

static void an_inserted_node_counts_once_it_takes_over(void **state) {
  const fixture *f = *state;
  opcost_new_node *negated = NODE("Neg", INPUTS({.name = "a"}));
  assert_ok(f->engine, opcost_model_insert_node(f->model, "relu", negated));
  assert_int_equal(time_of(f), NET_NS);
  negated->takes_over = true;
  assert_ok(f->engine, opcost_model_insert_node(f->model, "relu", negated));
  assert_int_equal(time_of(f), NET_NS + RELU_NS);
}

static void a_removed_node_passes_its_input_on(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_model_remove_node(f->model, "relu"));
  assert_int_equal(time_of(f), DENSE_NS);
}

static void weights_come_and_go(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_model_add_weight(f->model, &F32("narrow", 100, 2)));
  assert_ok(f->engine,
            opcost_model_replace_node(f->model, "dense",
                                      NODE("MatMul", INPUTS({.name = "a"}, {.name = "narrow"}))));
  assert_int_equal(totals_of(f->engine, f->model).params, 1000 + 200);
  assert_ok(f->engine, opcost_model_remove_node(f->model, "w"));
  assert_int_equal(totals_of(f->engine, f->model).params, 200);
  assert_int_equal(totals_of(f->engine, f->model).macs, 10 * 100 * 2);
}

static void a_failed_edit_says_why_and_changes_nothing(void **state) {
  const fixture *f = *state;
  opcost_model *model = f->model;
  const opcost_new_node *cycle = NODE("Neg", INPUTS({.name = "y"}));
  const opcost_new_node *twin = NODE("Neg", INPUTS({.name = "x"}),
                                     .outputs = &(opcost_tensor){.name = "y"}, .output_count = 1);
  const opcost_status wrong = OPCOST_ERROR_ARGUMENT;
  assert_fails(f->engine, opcost_model_replace_node(model, "relu", cycle), OPCOST_ERROR_INPUT,
               "the graph has a cycle");
  assert_fails(f->engine, opcost_model_replace_node(model, "rellu", cycle), wrong,
               "no node 'rellu' (did you mean 'relu'?)");
  assert_fails(f->engine,
               opcost_model_replace_node(model, "relu", NODE("Neg", INPUTS({.name = "b"}))), wrong,
               "nothing makes its input 'b'");
  assert_fails(f->engine, opcost_model_insert_node(model, NULL, twin), wrong,
               "two tensors are called 'y'");
  assert_fails(f->engine, opcost_model_insert_node(model, NULL, &(opcost_new_node){0}), wrong,
               "size must be set");
  assert_fails(f->engine, opcost_model_insert_node(model, NULL, NULL), wrong, "size must be set");
  assert_fails(f->engine, opcost_model_remove_node(model, "w"), wrong, "'dense' still needs 'w'");
  assert_fails(f->engine, opcost_model_remove_node(model, "x"), wrong, "an input of the model");
  assert_fails(f->engine, opcost_model_remove_node(model, NULL), wrong, "a name is missing");
  assert_fails(f->engine, opcost_model_add_weight(model, &F32("a", 1)), wrong, "two tensors");
  assert_ok(f->engine, opcost_model_fetch(model, "a"));
  assert_fails(f->engine, opcost_model_remove_node(model, "relu"), wrong, "'a' is fetched");
  assert_ok(f->engine, opcost_model_clear_fetches(model));
  assert_int_equal(time_of(f), NET_NS);
}

static void a_report_outlasts_edits_and_its_model(void **state) {
  const fixture *f = *state;
  opcost_model *model = NULL;
  opcost_report *report = NULL;
  const opcost_node *node = NULL;
  const opcost_summary *summary = NULL;
  assert_ok(f->engine, opcost_model_copy(&model, f->model));
  assert_ok(f->engine, opcost_model_measure(model, "nowhere", 1));
  assert_ok(f->engine,
            opcost_model_replace_node(model, "relu", NODE("Neg", INPUTS({.name = "x"}))));
  assert_ok(f->engine, opcost_estimate(&report, model));
  assert_ok(f->engine, opcost_model_remove_node(model, "relu"));
  assert_ok(f->engine, opcost_model_clear_measurements(model));
  opcost_model_free(model);
  assert_ok(f->engine, opcost_report_node(&node, report, 0));
  assert_string_equal(node->op, "Neg");
  assert_int_equal(node->time_ns, RELU_NS);
  assert_ok(f->engine, opcost_report_summary(&summary, report));
  assert_string_equal(summary->unmatched_measurements[0], "nowhere");
  opcost_report_free(report);
}

static void a_copy_has_the_bindings_and_goes_its_own_way(void **state) {
  const fixture *f = *state;
  opcost_model *copy = NULL;
  assert_ok(f->engine, opcost_model_measure(f->model, "dense", 7));
  assert_ok(f->engine, opcost_model_copy(&copy, f->model));
  assert_int_equal(totals_of(f->engine, copy).time_ns, RELU_NS + 7);
  assert_ok(f->engine, opcost_model_measure(copy, "dense", 9));
  assert_ok(f->engine, opcost_model_remove_node(copy, "relu"));
  assert_ok(f->engine, opcost_model_bind_dim(copy, "batch", 1));
  assert_int_equal(totals_of(f->engine, copy).time_ns, 9);
  opcost_model_free(copy);
  assert_int_equal(time_of(f), RELU_NS + 7);
}

static void fetches_and_measurements_can_be_undone(void **state) {
  const fixture *f = *state;
  const char csv[] = "name,time_ns\nrelu,5\n";
  assert_ok(f->engine, opcost_model_fetch(f->model, "a"));
  assert_ok(f->engine, opcost_model_read_measurements(f->model, csv, strlen(csv), NULL));
  assert_int_equal(time_of(f), 5);
  assert_ok(f->engine, opcost_model_clear_fetches(f->model));
  assert_int_equal(time_of(f), 5 + DENSE_NS);
  assert_ok(f->engine, opcost_model_clear_measurements(f->model));
  assert_int_equal(time_of(f), NET_NS);
}

/* Each round leaves 2 kB behind in an attribute and a scope, and every hundredth a new result. */
static void endless_edits_take_bounded_memory(void **state) {
  enum { ROUNDS = 50000, MOST_BYTES = 10 << 20 };
  const fixture *f = *state;
  char text[1000];
  memset(text, 'n', sizeof text);
  assert_ok(f->engine, opcost_model_add_weight(f->model, &F32("kept", 100, 10)));
  assert_ok(f->engine,
            opcost_model_replace_node(f->model, "dense",
                                      NODE("MatMul", INPUTS({.name = "a"}, {.name = "kept"}))));
  for (int round = 0; round < ROUNDS; round++) {
    snprintf(text + sizeof text - 20, 20, "%d", round);
    const opcost_attr note = {"note", OPCOST_TEXT, .text = text};
    opcost_new_node *node = NODE("Neg", .attrs = &note, .attr_count = 1, INPUTS({.name = "x"}));
    node->scope = text;
    assert_ok(f->engine, opcost_model_replace_node(f->model, "relu", node));
    if (round % 100 == 0) assert_int_equal(time_of(f), NET_NS);
    assert_in_range(opcost_model_memory(f->model), 0, MOST_BYTES);
  }
}

static opcost_verdict count_call(opcost_work *work, const opcost_op *op, void *calls) {
  (void)work, (void)op;
  ++*(int *)calls;
  return OPCOST_RULE_DONE;
}

/* Together the trials leave 20 MB behind, which fills the cache twice. */
static void trials_on_copies_go_on_sharing_results(void **state) {
  enum { TRIALS = 200 };
  static char text[100000];
  const fixture *f = *state;
  int calls = 0;
  memset(text, 'n', sizeof text);
  assert_ok(f->engine, opcost_engine_add_callback(f->engine, "MatMul", count_call, &calls));
  for (int round = 0; round < TRIALS; round++) {
    opcost_model *trial = NULL;
    snprintf(text + sizeof text - 20, 20, "%d", round);
    const opcost_attr note = {"note", OPCOST_TEXT, .text = text};
    const opcost_new_node *node =
        NODE("Neg", .attrs = &note, .attr_count = 1, INPUTS({.name = "x"}));
    assert_ok(f->engine, opcost_model_copy(&trial, f->model));
    assert_ok(f->engine, opcost_model_replace_node(trial, "relu", node));
    totals_of(f->engine, trial);
    opcost_model_free(trial);
  }
  assert_in_range(calls, 2, 6);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_replacement_keeps_the_name_and_the_readers),
      TEST(a_new_shape_reaches_the_later_nodes),
      TEST(an_inserted_node_counts_once_it_takes_over),
      TEST(a_removed_node_passes_its_input_on),
      TEST(weights_come_and_go),
      TEST(a_failed_edit_says_why_and_changes_nothing),
      TEST(a_report_outlasts_edits_and_its_model),
      TEST(a_copy_has_the_bindings_and_goes_its_own_way),
      TEST(fetches_and_measurements_can_be_undone),
      TEST(endless_edits_take_bounded_memory),
      TEST(trials_on_copies_go_on_sharing_results),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
