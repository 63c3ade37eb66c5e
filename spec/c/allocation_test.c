/* Each allocation of a job is made to fail in turn. The job must then either give its usual answer
 * or say that memory ran out, leak nothing, and leave the engine fit to do it again. Lua's small
 * blocks come from slabs; under `./dev sanitize` each is an allocation, and fails too. */
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "scarce_memory.h"
#include "support.h"

/* Lua collects garbage and asks again, so only a second refusal in a row reaches its callers. */
static const long refusals[] = {1, 2, LONG_MAX};

/* These stand in for the shipped rules, which make so many allocations that this would be slow. */
static const char shapes[] =
    "local rules = require('opcost.rules').new {}"
    "rules:shape('Relu', function(op) return op.inputs[1]:copy() end)"
    "rules:shape('Loop', function(op, ctx) ctx:enter(op.attrs.body, op.inputs, { times = 2 }) end)"
    "return rules";
static const char costs[] =
    ALONE("rules:param('ns', 1) rules:options { residency = true }"
          "rules:cost('*', function(op, ctx) return { ops = #op.inputs * ctx.params.ns } end)"
          "rules:annotate('Relu', function(op) op:runs(1 + #op:consumers()) end)"
          "rules:fuse({ 'Relu', 'MatMul' }, function() return true end)");

typedef struct attempt {
  opcost_engine *engine;
  const char *path;
  opcost_builder *builder;
  opcost_model *model, *copy;
  opcost_report *report;
  int64_t answer;
} attempt;

#define TRY(call)                                                                                  \
  do {                                                                                             \
    opcost_status status = (call);                                                                 \
    if (status != OPCOST_OK) return status;                                                        \
  } while (0)

static opcost_status walk_report(attempt *a) {
  const opcost_node *node = NULL;
  const opcost_tensor *outputs = NULL;
  const opcost_info *info = NULL;
  const opcost_summary *summary = NULL;
  const size_t *path = NULL;
  size_t count = 0;
  TRY(opcost_model_info(&info, a->model));
  TRY(opcost_estimate(&a->report, a->model));
  TRY(opcost_report_summary(&summary, a->report));
  TRY(opcost_report_critical_path(&path, &count, a->report));
  TRY(opcost_report_node(&node, a->report, 0));
  TRY(opcost_report_outputs(&outputs, &count, a->report));
  const opcost_totals *totals = opcost_report_totals(a->report);
  a->answer = totals->time_ns + totals->peak_bytes + totals->nodes + (int64_t)count;
  return OPCOST_OK;
}

static opcost_status ask_about_report(attempt *a) {
  const opcost_grouping by_name = {sizeof by_name, .field = "name"};
  const opcost_group *const *groups = NULL;
  const opcost_live_tensor *const *live = NULL;
  const opcost_column *column = NULL;
  const opcost_explanation *explanation = NULL;
  const char *text = NULL;
  const void *bytes = NULL;
  size_t count = 0;
  TRY(opcost_model_read(&a->model, a->engine, net, strlen(net), NULL));
  TRY(opcost_estimate(&a->report, a->model));
  TRY(opcost_report_groups(&groups, &count, a->report, &by_name));
  TRY(opcost_report_live_at_peak(&live, &count, a->report));
  TRY(opcost_report_column(&column, a->report, "name", 0, SIZE_MAX));
  TRY(opcost_report_explain(&explanation, a->report, 0));
  TRY(opcost_report_oplist(&bytes, &count, a->report, 0, SIZE_MAX));
  TRY(opcost_report_explain_json(&text, a->report, 1));
  TRY(opcost_report_json(&text, a->report));
  a->answer = (int64_t)(count + strlen(text));
  return OPCOST_OK;
}

static opcost_status load_rules(attempt *a) {
  TRY(opcost_engine_add_path(a->engine, "tiny"));
  TRY(opcost_engine_set_device(a->engine, "ten", TEN));
  return opcost_engine_add_rules(a->engine, "costs", costs);
}

static opcost_status start_engine(attempt *a) {
  opcost_engine_free(a->engine);
  return opcost_engine_new(&a->engine);
}

static opcost_status read_file(attempt *a) {
  TRY(opcost_model_open(&a->model, a->engine, a->path, NULL));
  return walk_report(a);
}

static opcost_status measure(attempt *a) {
  TRY(opcost_model_read(&a->model, a->engine, net, strlen(net), NULL));
  TRY(opcost_model_bind_dim(a->model, "batch", 2));
  TRY(opcost_model_fetch(a->model, "y"));
  TRY(opcost_model_measure_file(a->model, a->path));
  return walk_report(a);
}

static opcost_status build(attempt *a) {
  TRY(opcost_builder_new(&a->builder, a->engine, NULL));
  TRY(opcost_builder_add_input(a->builder, &F32("x", 10)));
  TRY(add_node(a->builder, "Relu", "y", (const char *const[]){"x", NULL}));
  TRY(opcost_builder_finish(&a->model, a->builder));
  TRY(opcost_model_set_input(a->model, &F32("x", 10)));
  return walk_report(a);
}

static opcost_status build_loop(attempt *a) {
  const opcost_subgraph body = {sizeof body, .attribute = "body"};
  const opcost_subgraph call = {sizeof call, .name = "f"};
  TRY(opcost_builder_new(&a->builder, a->engine, NULL));
  TRY(opcost_builder_begin_function(a->builder, "f"));
  TRY(opcost_builder_add_input(a->builder, &F32("argument", 10)));
  TRY(add_node(a->builder, "Relu", "result", NAMES("argument")));
  TRY(opcost_builder_add_output(a->builder, "result"));
  TRY(opcost_builder_end(a->builder));
  TRY(opcost_builder_add_input(a->builder, &F32("x", 10)));
  TRY(add_node(a->builder, "Loop", "y", NAMES(NULL)));
  TRY(opcost_builder_begin_body(a->builder, &body));
  TRY(add_node(a->builder, "f", "inner", NAMES("x")));
  TRY(opcost_builder_use_function(a->builder, &call));
  TRY(opcost_builder_end(a->builder));
  TRY(opcost_builder_finish(&a->model, a->builder));
  return walk_report(a);
}

static opcost_status replace_and_estimate(attempt *a, const opcost_new_node *node) {
  TRY(opcost_model_replace_node(a->model, "relu", node));
  TRY(opcost_estimate(&a->report, a->model));
  opcost_report_free(a->report);
  a->report = NULL;
  return OPCOST_OK;
}

static opcost_status edit(attempt *a) {
  const opcost_op relu = {"Relu", .inputs = &(opcost_tensor){.name = "x"}, .input_count = 1};
  const opcost_new_node node = {sizeof node, &relu, .takes_over = true};
  TRY(opcost_model_read(&a->copy, a->engine, net, strlen(net), NULL));
  TRY(opcost_model_set_input(a->copy, &F32("x", 2, 100)));
  TRY(opcost_model_fetch(a->copy, "y"));
  TRY(opcost_model_measure(a->copy, "dense", 5));
  TRY(opcost_model_add_rewrite(a->copy, "idle", "return function() end", NULL, 0));
  TRY(opcost_model_copy(&a->model, a->copy));
  TRY(opcost_model_clear_rewrites(a->model));
  TRY(opcost_estimate(&a->report, a->model));
  opcost_report_free(a->report);
  a->report = NULL;
  TRY(replace_and_estimate(a, &node));
  TRY(opcost_model_clear_measurements(a->model));
  TRY(replace_and_estimate(a, &node));
  TRY(replace_and_estimate(a, &node)); /* which starts from the estimate before */
  TRY(opcost_model_insert_node(a->model, "x", &node));
  TRY(opcost_model_remove_node(a->model, "relu"));
  TRY(opcost_model_add_weight(a->model, &F32("v", 3)));
  TRY(opcost_model_clear_fetches(a->model));
  return walk_report(a);
}

static opcost_verdict five_ops(opcost_work *work, const opcost_op *op, void *data) {
  (void)op, (void)data;
  work->ops = 5;
  return OPCOST_RULE_DONE;
}

static opcost_status change_rules(attempt *a) {
  const opcost_node *node = NULL;
  const opcost_param *params = NULL;
  size_t count = 0;
  TRY(opcost_engine_clear_rules(a->engine));
  TRY(opcost_engine_set_device(a->engine, "ten", TEN));
  TRY(opcost_engine_add_rules(a->engine, "costs", costs));
  TRY(opcost_engine_add_callback(a->engine, "Mine", five_ops, NULL));
  TRY(opcost_engine_set_param(a->engine, "ns", 2));
  TRY(opcost_engine_reload(a->engine));
  TRY(opcost_engine_params(&params, &count, a->engine));
  TRY(opcost_estimate_op(&node, a->engine, &(opcost_op){.type = "Mine"}));
  a->answer = node->ops;
  return OPCOST_OK;
}

static opcost_verdict one_more_op(opcost_full_work *work, const opcost_op *op, void *data) {
  (void)op, (void)data;
  work->ops++;
  return OPCOST_RULE_DONE;
}

static opcost_status estimate_ops(attempt *a) {
  const opcost_op op = {.type = "Relu", .inputs = &F32(NULL, 10), .input_count = 1};
  const opcost_op_options options[] = {{.size = sizeof *options},
                                       {sizeof *options, .infer = true},
                                       {sizeof *options, .in_graph = true}};
  TRY(opcost_engine_clear_rules(a->engine));
  TRY(opcost_engine_add_rules(a->engine, "costs", costs));
  TRY(opcost_engine_add_adjuster(a->engine, "Relu", one_more_op, NULL));
  for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
    const opcost_node *const *nodes = NULL;
    TRY(opcost_estimate_ops(&nodes, a->engine, &op, 1, &options[i]));
    a->answer += nodes[0]->time_ns;
  }
  return opcost_engine_remove_adjuster(a->engine, "Relu", one_more_op, NULL);
}

typedef opcost_status (*job)(attempt *);

static opcost_status run(job work, attempt *a) {
  *a = (attempt){.engine = a->engine, .path = a->path};
  opcost_status status = work(a);
  opcost_report_free(a->report);
  opcost_model_free(a->model);
  opcost_model_free(a->copy);
  opcost_builder_free(a->builder);
  return status;
}

/* False once the job needs no more than it is granted. */
static bool survives(job work, attempt *a, long granted, long refused, int64_t answer) {
  ration_memory(granted, refused);
  opcost_status status = run(work, a);
  bool ran_out = end_rationing();
  if (status == OPCOST_OK) assert_int_equal(a->answer, answer);
  if (status != OPCOST_OK) assert_fails(a->engine, status, OPCOST_ERROR_MEMORY, "memory");
  return ran_out;
}

static void fail_each_allocation(job work, const char *path) {
  attempt a = {.path = path};
  long blocks = live_blocks(), granted = 0;
  assert_int_equal(start_engine(&a), OPCOST_OK);
  assert_ok(a.engine, load_rules(&a));
  assert_ok(a.engine, run(work, &a));
  int64_t answer = a.answer;
  /* These are nearly all Lua, and long, so they are done one way only. */
  bool all_lua = work == start_engine || work == change_rules || work == estimate_ops;
  for (size_t i = all_lua ? 2 : 0; i < sizeof refusals / sizeof *refusals; i++)
    for (granted = 0; survives(work, &a, granted, refusals[i], answer);) granted++;
  opcost_engine_free(a.engine);
  assert_true(granted > 0);
  assert_int_equal(live_blocks(), blocks);
  print_message("%ld allocations\n", granted);
}

static void in_starting_an_engine(void **state) { fail_each_allocation(start_engine, *state); }
static void in_changing_rules(void **state) { fail_each_allocation(change_rules, *state); }
static void in_single_ops(void **state) { fail_each_allocation(estimate_ops, *state); }
static void in_building(void **state) { fail_each_allocation(build, *state); }
static void in_building_a_loop(void **state) { fail_each_allocation(build_loop, *state); }
static void in_editing(void **state) { fail_each_allocation(edit, *state); }
static void in_reading(void **state) { fail_each_allocation(read_file, *state); }
static void in_asking(void **state) { fail_each_allocation(ask_about_report, *state); }
static void in_measuring(void **state) { fail_each_allocation(measure, *state); }

static int write_shapes(void **state) {
  (void)state;
  mkdir("tiny", 0777);
  write_file("tiny/shapes.lua", shapes);
  return 0;
}

#define ON(test, path)                                                                             \
  { #test " " path, test, .initial_state = SEEDS "/" path }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(in_starting_an_engine),
      cmocka_unit_test(in_changing_rules),
      cmocka_unit_test(in_single_ops),
      cmocka_unit_test(in_building),
      cmocka_unit_test(in_building_a_loop),
      cmocka_unit_test(in_editing),
      cmocka_unit_test(in_asking),
      cmocka_unit_test_prestate(in_reading, EXAMPLES "/swish_mlp.onnx"),
      ON(in_reading, "text/control.ModelProto.txtpb"),
      ON(in_reading, "text/call.SavedModel.txtpb"),
      ON(in_reading, "text/ops.OpPerformanceList.txtpb"),
      ON(in_reading, "mlir/functions.mlir"),
      ON(in_reading, "pt2/stored.pt2"),
      ON(in_reading, "pt2/deflated.pt2"),
      ON(in_reading, "records/lines.jsonl"),
      ON(in_measuring, "measurements/semicolons.csv"),
      ON(in_measuring, "measurements/profile.json"),
      ON(in_measuring, "measurements/map.txtpb"),
  };
  return cmocka_run_group_tests(tests, write_shapes, NULL);
}
