/* An engine that has been through any changes gives what a new engine with its settings gives. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int64_t)(sizeof(array) / sizeof *(array)))

enum { ROUNDS = 2, CHANGES = 60, MOST_LAYERS = 3, TEXT_BYTES = 256, SHOWN_BYTES = 100 };

static const char *const devices[] = {"h100", "a100", "xeon-8480", "tpu-v4"};
static const char *const types[] = {"Relu", "Tanh", "Softmax", "Identity", "Unique", "NoSuchOp"};
static const char *const names[] = {"first", "block/second"};

/* Each reads something else that can change. */
static const char *const rule_sets[] = {
    RULES("rules:cost('Tanh', function(op) return { ops = 1e9 * #op.name } end)"),
    RULES("rules:cost('Relu', function(op) return { ops = 1e9 * #op.scope } end)"),
    RULES("rules:cost('Softmax', function(_, ctx) return { ops = ctx.device.gb_per_sec } end)"),
    RULES("rules:cost('Relu', function(_, ctx) return { floor_ns = ctx:time { read = 1e9 } } end)"),
    RULES("rules:cost('Tanh', function(_, ctx) assert(ctx.params.scale < 3, 'too large') end)"),
};
enum { CALLBACK = COUNT(rule_sets), ADJUSTER, LAYER_KINDS };

typedef struct settings {
  int64_t device;
  int64_t scale;   /* a parameter of the rule file, or 0 for its default */
  int64_t in_file; /* a figure in that file */
  int64_t in_data; /* and one that the callbacks are given */
  opcost_overlap overlap;
  int64_t layers[MOST_LAYERS];
  size_t layer_count;

  int64_t batch, type; /* of the model, and of its node "relu" */
  bool is_fetched, is_measured;
} settings;

typedef struct host {
  opcost_engine *engine;
  opcost_model *model;
  settings *now;
} host;

static opcost_verdict count_rows(opcost_work *work, const opcost_op *op, void *factor) {
  work->ops = *(int64_t *)factor * op->inputs[0].dims[0];
  return OPCOST_RULE_DONE;
}

static opcost_verdict add_overhead(opcost_full_work *work, const opcost_op *op, void *ns) {
  work->overhead_ns += (double)(*(int64_t *)ns * (int64_t)op->input_count);
  return OPCOST_RULE_DONE;
}

/* ---- Each of these gives a host one of its settings ---- */

static void write_rule_file(const settings *now) {
  char text[TEXT_BYTES];
  snprintf(text, sizeof text,
           RULES("rules:param('scale', 1) rules:family('product', function(_, work, ctx) "
                 "work.overhead_ns = %d * ctx.params.scale return work end)"),
           (int)now->in_file);
  write_file("changes.lua", text);
}

static opcost_status add_layer(const host *h, int64_t kind) {
  void *data = &h->now->in_data;
  if (kind == CALLBACK) return opcost_engine_add_callback(h->engine, "Relu", count_rows, data);
  if (kind == ADJUSTER) return opcost_engine_add_adjuster(h->engine, "*", add_overhead, data);
  char name[TEXT_BYTES];
  snprintf(name, sizeof name, "set %d", (int)kind);
  return opcost_engine_add_rules(h->engine, name, rule_sets[kind]);
}

static opcost_status set_layers(const host *h) {
  assert_ok(h->engine, opcost_engine_clear_rules(h->engine));
  opcost_status status = opcost_engine_add_rules(h->engine, "changes.lua", NULL);
  for (size_t i = 0; i < h->now->layer_count && !status; i++)
    status = add_layer(h, h->now->layers[i]);
  return status;
}

static opcost_status set_device(const host *h) {
  return opcost_engine_set_device(h->engine, devices[h->now->device], NULL);
}

static opcost_status set_scale(const host *h) {
  if (!h->now->scale) return opcost_engine_unset_param(h->engine, "scale");
  return opcost_engine_set_param(h->engine, "scale", (double)h->now->scale);
}

static opcost_status set_overlap(const host *h) {
  return opcost_engine_set_overlap(h->engine, h->now->overlap);
}

static opcost_status set_batch(const host *h) {
  return opcost_model_bind_dim(h->model, "batch", h->now->batch);
}

static opcost_status set_type(const host *h) {
  opcost_op op = {types[h->now->type], .inputs = &(opcost_tensor){.name = "x"}, .input_count = 1};
  opcost_new_node node = {.size = sizeof node, .op = &op};
  return opcost_model_replace_node(h->model, "relu", &node);
}

static opcost_status set_fetch(const host *h) {
  if (h->now->is_fetched) return opcost_model_fetch(h->model, "relu");
  return opcost_model_clear_fetches(h->model);
}

static opcost_status set_measurement(const host *h) {
  if (h->now->is_measured) return opcost_model_measure(h->model, "dense", 7);
  return opcost_model_clear_measurements(h->model);
}

static host new_host(settings *now) {
  static opcost_status (*const setters[])(const host *) = {set_device,  set_layers,     set_scale,
                                                           set_overlap, set_batch,      set_type,
                                                           set_fetch,   set_measurement};
  host h = {.now = now};
  assert_int_equal(opcost_engine_new(&h.engine), OPCOST_OK);
  assert_ok(h.engine, opcost_model_read(&h.model, h.engine, net, strlen(net), NULL));
  for (int64_t i = 0; i < COUNT(setters); i++) assert_ok(h.engine, setters[i](&h));
  return h;
}

static void free_host(const host *h) {
  opcost_model_free(h->model);
  opcost_engine_free(h->engine);
}

/* ---- Changes ---- */

static opcost_status push_layer(const host *h, int64_t kind) {
  h->now->layers[h->now->layer_count++] = kind;
  return add_layer(h, kind);
}

static opcost_status pop_layer(const host *h) {
  void *data = &h->now->in_data;
  int64_t kind = h->now->layers[--h->now->layer_count];
  if (kind == CALLBACK) return opcost_engine_remove_callback(h->engine, "Relu", count_rows, data);
  if (kind == ADJUSTER) return opcost_engine_remove_adjuster(h->engine, "*", add_overhead, data);
  return set_layers(h);
}

static opcost_status go_on_with_copy(host *h) {
  opcost_model *original = h->model;
  opcost_status status = opcost_model_copy(&h->model, original);
  opcost_model_free(original);
  return status;
}

/* The estimate fails unless it has no rule to run. */
static opcost_status estimate_under_low_limit(const host *h) {
  opcost_report *report = NULL;
  assert_ok(h->engine, opcost_engine_set_limits(h->engine, 1, 0));
  opcost_estimate(&report, h->model);
  opcost_report_free(report);
  return opcost_engine_set_limits(h->engine, 0, 0);
}

static opcost_status change_engine(const host *h, uint64_t *seed) {
  settings *now = h->now;
  switch (draw(seed, 6)) {
  case 0: now->device = draw(seed, COUNT(devices)); return set_device(h);
  case 1: now->scale = draw(seed, 4); return set_scale(h);
  case 2: now->overlap = (opcost_overlap)draw(seed, 3); return set_overlap(h);
  case 3:
    now->in_file = draw(seed, 1000);
    now->in_data = draw(seed, 1000);
    write_rule_file(now);
    return opcost_engine_reload(h->engine);
  default:
    if (draw(seed, MOST_LAYERS) < (int64_t)now->layer_count) return pop_layer(h);
    return push_layer(h, draw(seed, LAYER_KINDS));
  }
}

static opcost_status change_model(host *h, uint64_t *seed) {
  settings *now = h->now;
  switch (draw(seed, 7)) {
  case 0: now->batch = 1 << 4 * draw(seed, 3); return set_batch(h);
  case 1: now->is_fetched = !now->is_fetched; return set_fetch(h);
  case 2: now->is_measured = !now->is_measured; return set_measurement(h);
  case 3: return go_on_with_copy(h);
  case 4: return estimate_under_low_limit(h);
  default: now->type = draw(seed, COUNT(types)); return set_type(h);
  }
}

/* ---- What a host is told, with its errors ---- */

static void print_report(FILE *out, const host *h) {
  opcost_report *report = NULL;
  const char *json = NULL;
  if (opcost_estimate(&report, h->model) != OPCOST_OK) {
    fputs(opcost_engine_error(h->engine), out);
    return;
  }
  assert_ok(h->engine, opcost_report_json(&json, report));
  fputs(json, out);
  assert_ok(h->engine, opcost_report_explain_json(&json, report, 0));
  fputs(json, out);
  opcost_report_free(report);
}

static void print_node(FILE *out, const opcost_node *node) {
  for (const opcost_field *field = opcost_fields(OPCOST_STRUCT_NODE); field->name; field++) {
    const void *value = (const char *)node + field->offset;
    fprintf(out, " %s=", field->name);
    if (field->kind == OPCOST_FIELD_INTEGER) fprintf(out, "%lld", (long long)*(int64_t *)value);
    if (field->kind == OPCOST_FIELD_FLAG) fprintf(out, "%d", *(bool *)value);
    if (field->kind == OPCOST_FIELD_TEXT && *(char **)value) fputs(*(char **)value, out);
  }
}

/* Each type is asked about alone, and then as in a graph. */
static void print_ops(FILE *out, const host *h, const char *name) {
  const opcost_tensor x = F32(NULL, 64, 1000);
  const opcost_op_options in_graph = {.size = sizeof in_graph, .in_graph = true};
  for (int64_t i = 0; i < COUNT(types); i++) {
    opcost_op op = {types[i],         .name = name,  .inputs = &x,
                    .input_count = 1, .outputs = &x, .output_count = 1};
    const opcost_node *node = NULL;
    const opcost_node *const *nodes = NULL;
    if (opcost_estimate_op(&node, h->engine, &op) == OPCOST_OK) print_node(out, node);
    if (opcost_estimate_ops(&nodes, h->engine, &op, 1, &in_graph) == OPCOST_OK)
      print_node(out, nodes[0]);
    else
      fputs(opcost_engine_error(h->engine), out);
  }
}

/* The caller frees it. */
static char *results_of(const host *h, const char *op_name) {
  char *text = NULL;
  size_t size = 0;
  FILE *out = open_memstream(&text, &size);
  assert_non_null(out);
  print_report(out, h);
  print_ops(out, h, op_name);
  fclose(out);
  return text;
}

static void assert_like_new(const host *used, const char *op_name) {
  host fresh = new_host(used->now);
  char *expected = results_of(&fresh, op_name);
  char *got = results_of(used, op_name);
  size_t same = 0;
  while (got[same] && got[same] == expected[same]) same++;
  size_t start = same > SHOWN_BYTES ? same - SHOWN_BYTES : 0;
  if (got[same] != expected[same])
    fail_msg("expected %.200s\ngot %.200s", expected + start, got + start);
  free(got);
  free(expected);
  free_host(&fresh);
}

static void no_series_of_changes_leaves_a_stale_result(void **state) {
  (void)state;
  for (uint64_t round = 0; round < ROUNDS; round++) {
    uint64_t seed = round;
    settings now = {.batch = 1};
    write_rule_file(&now);
    host used = new_host(&now);
    for (int i = 0; i < CHANGES; i++) {
      assert_ok(used.engine,
                draw(&seed, 2) ? change_engine(&used, &seed) : change_model(&used, &seed));
      const char *op_name = names[draw(&seed, COUNT(names))];
      if (draw(&seed, 2)) assert_like_new(&used, op_name);
    }
    free_host(&used);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(no_series_of_changes_leaves_a_stale_result)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
