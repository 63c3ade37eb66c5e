/* The C API: columns, groups, explanations, and a report as text and bytes. */
#include <jansson.h>
#include <string.h>

#include "support.h"

#define PACKED_MATMUL                                                                              \
  RULES("rules:cost('MatMul', function(op, ctx) local work = ctx:base(op) work.kernel = 'gemm' "   \
        "work.kernels = { { name = 'pack', count = 2, read = 500, before = true } } "              \
        "return work end)")

enum { RELU, DENSE };

static opcost_report *estimate(const fixture *f) {
  opcost_report *report = NULL;
  assert_ok(f->engine, opcost_model_bind_dim(f->model, "batch", 10));
  assert_ok(f->engine, opcost_estimate(&report, f->model));
  return report;
}

static json_t *parse(const char *text) {
  json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
  assert_non_null(value);
  return value;
}

static void a_field_is_found_by_its_offset(void **state) {
  opcost_report *report = estimate(*state);
  const opcost_field *field = opcost_fields(OPCOST_STRUCT_TOTALS);
  while (strcmp(field->name, "macs") != 0) field++;
  int64_t macs = 0;
  memcpy(&macs, (const char *)opcost_report_totals(report) + field->offset, sizeof macs);
  assert_int_equal(field->kind, OPCOST_FIELD_INTEGER);
  assert_int_equal(macs, 10 * 100 * 10);
  opcost_report_free(report);
}

static void a_column_has_one_field_of_consecutive_nodes(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const opcost_column *column = NULL;
  assert_ok(f->engine, opcost_report_column(&column, report, "time_ns", 0, SIZE_MAX));
  assert_int_equal(column->count, 2);
  assert_memory_equal(column->values, ((int64_t[]){RELU_NS, DENSE_NS}), 2 * sizeof(int64_t));
  assert_ok(f->engine, opcost_report_column(&column, report, "name", DENSE, 5));
  assert_int_equal(column->count, 1);
  assert_string_equal(*(const char *const *)column->values, "dense");
  opcost_report_free(report);
}

static void a_wrong_column_is_refused(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const opcost_column *column = NULL;
  assert_fails(f->engine, opcost_report_column(&column, report, "tim", 0, 1), OPCOST_ERROR_ARGUMENT,
               "nodes have no field 'tim'");
  assert_fails(f->engine, opcost_report_column(&column, report, "op", 3, 1), OPCOST_ERROR_ARGUMENT,
               "no node 3");
  assert_null(column);
  opcost_report_free(report);
}

static void groups_add_up_the_nodes_that_share_a_key(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const opcost_group *const *groups = NULL;
  size_t count = 0;
  opcost_grouping grouping = {sizeof grouping, .keys = (const char *[]){"all", "all"}};
  assert_ok(f->engine, opcost_report_groups(&groups, &count, report, &grouping));
  assert_int_equal(count, 1);
  assert_int_equal(groups[0]->nodes, 2);
  assert_int_equal(groups[0]->time_ns, NET_NS);
  assert_int_equal(groups[0]->bound_count, 2);
  assert_string_equal(groups[0]->bounds[0].bound, "compute");
  assert_int_equal(groups[0]->bounds[0].time_ns, DENSE_NS);
  opcost_report_free(report);
}

static void groups_can_be_by_a_field_of_some_nodes(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const opcost_group *const *groups = NULL;
  size_t count = 0;
  opcost_grouping grouping = {sizeof grouping, "op", .nodes = (size_t[]){DENSE}, .node_count = 1};
  assert_ok(f->engine, opcost_report_groups(&groups, &count, report, &grouping));
  assert_int_equal(count, 1);
  assert_string_equal(groups[0]->name, "MatMul");
  opcost_report_free(report);
}

static void a_wrong_grouping_is_refused(void **state) {
  const fixture *f = *state;
  const struct {
    opcost_grouping grouping;
    const char *words;
  } cases[] = {
      {{.field = "op"}, "size"},
      {{.size = sizeof(opcost_grouping)}, "either a field or keys"},
      {{sizeof(opcost_grouping), .field = "macs"}, "a field that is text"},
      {{sizeof(opcost_grouping), "op", .nodes = (size_t[]){2}, .node_count = 1}, "no node 2"},
  };
  opcost_report *report = estimate(f);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    const opcost_group *const *groups = NULL;
    size_t count = 0;
    assert_fails(f->engine, opcost_report_groups(&groups, &count, report, &cases[i].grouping),
                 OPCOST_ERROR_ARGUMENT, cases[i].words);
  }
  opcost_report_free(report);
}

static void the_peak_lists_its_live_tensors(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const opcost_live_tensor *const *live = NULL;
  size_t count = 0;
  assert_ok(f->engine, opcost_report_live_at_peak(&live, &count, report));
  int64_t bytes = opcost_report_totals(report)->persistent_bytes;
  for (size_t i = 0; i < count; i++) bytes += live[i]->bytes;
  assert_string_equal(live[0]->name, "x");
  assert_int_equal(bytes, opcost_report_totals(report)->peak_bytes);
  opcost_report_free(report);
}

static void an_explanation_lists_kernels_in_order(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "mine", PACKED_MATMUL));
  opcost_report *report = estimate(f);
  const opcost_explanation *why = NULL;
  assert_ok(f->engine, opcost_report_explain(&why, report, DENSE));
  assert_true(why->mac_gigaops == 10 && why->gb_per_sec == 10);
  assert_int_equal(why->kernel_count, 2);
  assert_string_equal(why->kernels[0]->name, "pack");
  assert_int_equal(why->kernels[0]->time_ns, 2 * 500 / 10);
  assert_string_equal(why->kernels[0]->bound, "memory");
  assert_string_equal(why->kernels[1]->name, "gemm");
  assert_int_equal(why->kernels[1]->time_ns, DENSE_NS);
  assert_true(why->kernels[1]->main);
  opcost_report_free(report);
}

static void a_kernel_with_no_name_has_its_op_type(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const opcost_explanation *why = NULL;
  assert_ok(f->engine, opcost_report_explain(&why, report, RELU));
  assert_int_equal(why->kernel_count, 1);
  assert_string_equal(why->kernels[0]->name, "Relu");
  opcost_report_free(report);
}

static void the_rules_that_took_part_are_given_until_they_change(void **state) {
  const fixture *f = *state;
  assert_ok(f->engine, opcost_engine_add_rules(f->engine, "mine", PACKED_MATMUL));
  opcost_report *report = estimate(f);
  const char *text = NULL;
  assert_ok(f->engine, opcost_report_explain_json(&text, report, DENSE));
  json_t *why = parse(text);
  const json_t *topmost = json_array_get(json_object_get(why, "layers"), 1);
  assert_string_equal(json_string_value(json_object_get(topmost, "rule")), "mine:1");
  json_decref(why);

  assert_ok(f->engine, opcost_engine_clear_rules(f->engine));
  assert_fails(f->engine, opcost_report_explain_json(&text, report, DENSE), OPCOST_ERROR_ARGUMENT,
               "estimate again");
  assert_null(text);
  opcost_report_free(report);
}

static void the_json_report_is_its_summary_and_its_nodes(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const char *text = NULL;
  assert_ok(f->engine, opcost_report_summary_json(&text, report));
  json_t *pieced = parse(text);
  json_t *nodes = json_array();
  json_object_set_new(pieced, "nodes", nodes);
  for (size_t i = RELU; i <= DENSE; i++) {
    assert_ok(f->engine, opcost_report_node_json(&text, report, i));
    json_array_append_new(nodes, parse(text));
  }
  assert_ok(f->engine, opcost_report_json(&text, report));
  json_t *whole = parse(text);
  assert_true(json_equal(whole, pieced));
  const json_t *totals = json_object_get(whole, "totals");
  assert_int_equal(json_integer_value(json_object_get(totals, "time_ns")), NET_NS);
  json_decref(whole);
  json_decref(pieced);
  opcost_report_free(report);
}

static int64_t time_of_ops(opcost_engine *engine, const void *bytes, size_t size) {
  opcost_model *ops = NULL;
  opcost_report *report = NULL;
  assert_ok(engine, opcost_model_read(&ops, engine, bytes, size, NULL));
  assert_ok(engine, opcost_estimate(&report, ops));
  int64_t time_ns = opcost_report_totals(report)->time_ns;
  opcost_report_free(report);
  opcost_model_free(ops);
  return time_ns;
}

static void a_record_reads_back_as_the_same_op(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const char *text = NULL;
  assert_ok(f->engine, opcost_report_record_json(&text, report, DENSE));
  assert_int_equal(time_of_ops(f->engine, text, strlen(text)), DENSE_NS);
  opcost_report_free(report);
}

static void an_op_list_reads_back_as_the_same_ops(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const void *bytes = NULL;
  size_t size = 0;
  assert_ok(f->engine, opcost_report_oplist(&bytes, &size, report, 0, SIZE_MAX));
  assert_int_equal(time_of_ops(f->engine, bytes, size), NET_NS);
  assert_ok(f->engine, opcost_report_oplist(&bytes, &size, report, DENSE, 1));
  assert_int_equal(time_of_ops(f->engine, bytes, size), DENSE_NS);
  opcost_report_free(report);
}

static void a_node_has_its_scope_and_device(void **state) {
  static const char graph[] = "node { name: 'a/b/op' op: 'NoOp' device: '/device:GPU:1' }";
  const fixture *f = *state;
  opcost_model *model = NULL;
  opcost_report *report = NULL;
  const opcost_node *node = NULL;
  assert_ok(f->engine, opcost_model_read(&model, f->engine, graph, strlen(graph), NULL));
  assert_ok(f->engine, opcost_estimate(&report, model));
  assert_ok(f->engine, opcost_report_node(&node, report, 0));
  assert_string_equal(node->scope, "a/b");
  assert_string_equal(node->device, "/device:GPU:1");
  opcost_report_free(report);
  opcost_model_free(model);
}

static void a_report_knows_its_engine_until_that_is_freed(void **state) {
  fixture *f = *state;
  opcost_report *report = estimate(f);
  assert_ptr_equal(opcost_report_engine(report), f->engine);
  opcost_engine_free(f->engine);
  f->engine = NULL;
  const char *text = NULL;
  assert_null(opcost_report_engine(report));
  assert_null(opcost_model_engine(f->model));
  assert_int_equal(opcost_report_json(&text, report), OPCOST_ERROR_ARGUMENT);
  opcost_report_free(report);
}

static void an_unfitted_time_has_a_reason_and_a_wide_range(void **state) {
  const fixture *f = *state;
  opcost_report *report = estimate(f);
  const opcost_totals *totals = opcost_report_totals(report);
  const opcost_summary *summary = NULL;
  assert_ok(f->engine, opcost_report_summary(&summary, report));
  assert_int_equal(totals->uncalibrated_ns, RELU_NS + DENSE_NS);
  assert_int_equal(totals->time_high_ns, 4 * (RELU_NS + DENSE_NS));
  assert_int_equal(summary->uncalibrated_count, 1);
  assert_string_equal(summary->uncalibrated[0]->cause, "no_fit");
  opcost_report_free(report);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_field_is_found_by_its_offset),
      TEST(a_column_has_one_field_of_consecutive_nodes),
      TEST(a_wrong_column_is_refused),
      TEST(groups_add_up_the_nodes_that_share_a_key),
      TEST(groups_can_be_by_a_field_of_some_nodes),
      TEST(a_wrong_grouping_is_refused),
      TEST(the_peak_lists_its_live_tensors),
      TEST(an_explanation_lists_kernels_in_order),
      TEST(a_kernel_with_no_name_has_its_op_type),
      TEST(the_rules_that_took_part_are_given_until_they_change),
      TEST(the_json_report_is_its_summary_and_its_nodes),
      TEST(a_record_reads_back_as_the_same_op),
      TEST(an_op_list_reads_back_as_the_same_ops),
      TEST(an_unfitted_time_has_a_reason_and_a_wide_range),
      TEST(a_node_has_its_scope_and_device),
      TEST(a_report_knows_its_engine_until_that_is_freed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
