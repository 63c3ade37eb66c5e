/* Both schedules on random graphs, against models that search every node at every step. */
#include <string.h>

#include "support.h"

enum { TRIALS = 300, MOST_NODES = 24, MOST_INPUTS = 3 };

/* Node i has one output, and reads earlier nodes. A view shares its first input's memory. */
typedef struct node {
  char name[3];
  int inputs[MOST_INPUTS], input_count;
  int64_t bytes, time_ns;
  bool view;
  int64_t start_ns, live_bytes; /* as the model expects */
} node;

typedef struct graph {
  node nodes[MOST_NODES];
  int count;
} graph;

#define SCHEDULE(name)                                                                             \
  ALONE("rules:options { schedule = '" name "' }"                                                  \
        "rules:cost('Op', function(op)"                                                            \
        "  return { time_ns = op.attrs.ns, alias = op.attrs.view and 1 or nil }"                   \
        "end)")

/* Times are short, so that nodes often become ready at once and their names decide. */
static graph draw_graph(uint64_t *seed) {
  graph g = {.count = 1 + (int)draw(seed, MOST_NODES)};
  for (int i = 0; i < g.count; i++) {
    node *n = &g.nodes[i];
    n->name[0] = (char)('a' + draw(seed, 26));
    n->name[1] = (char)('a' + i);
    n->input_count = i ? (int)draw(seed, MOST_INPUTS + 1) : 0;
    for (int k = 0; k < n->input_count; k++) n->inputs[k] = (int)draw(seed, i);
    n->bytes = 1 + draw(seed, 1000);
    n->time_ns = draw(seed, 3);
    n->view = n->input_count && draw(seed, 4) == 0;
  }
  return g;
}

static opcost_model *build(opcost_engine *engine, const graph *g) {
  opcost_builder *builder = NULL;
  opcost_model *model = NULL;
  assert_ok(engine, opcost_builder_new(&builder, engine, NULL));
  for (const node *n = g->nodes; n < g->nodes + g->count; n++) {
    opcost_tensor inputs[MOST_INPUTS] = {{0}}, output = {n->name, "uint8", 1, .dims = &n->bytes};
    for (int k = 0; k < n->input_count; k++) inputs[k].name = g->nodes[n->inputs[k]].name;
    const opcost_attr attrs[] = {{"ns", OPCOST_INTEGER, .integer = n->time_ns},
                                 {"view", OPCOST_BOOLEAN, .integer = n->view}};
    const opcost_op op = {"Op",   .name = n->name,        attrs,   2,
                          inputs, (size_t)n->input_count, &output, 1};
    assert_ok(engine, opcost_builder_add_node(builder, &op));
  }
  assert_ok(engine, opcost_builder_finish(&model, builder));
  opcost_builder_free(builder);
  return model;
}

static bool reads(const node *reader, int source) {
  for (int k = 0; k < reader->input_count; k++)
    if (reader->inputs[k] == source) return true;
  return false;
}

static int owner_of(const graph *g, int i) {
  while (g->nodes[i].view) i = g->nodes[i].inputs[0];
  return i;
}

/* Whether a step from `step` on makes or reads the owner's memory. What nothing reads is a result,
 * and is held to the end. */
static bool still_needed(const graph *g, int owner, int step) {
  for (int value = owner; value < g->count; value++) {
    int last_reader = -1;
    for (int i = 0; i < g->count; i++)
      if (reads(&g->nodes[i], value)) last_reader = i;
    if (owner_of(g, value) == owner && (last_reader < 0 || last_reader >= step)) return true;
  }
  return false;
}

static void expect_in_order(graph *g) {
  for (int step = 0; step < g->count; step++) {
    node *n = &g->nodes[step];
    for (int i = 0; i < step; i++) n->start_ns += g->nodes[i].time_ns;
    for (int i = 0; i <= step; i++)
      if (still_needed(g, i, step)) n->live_bytes += g->nodes[i].bytes;
  }
}

/* When the last of its inputs ended, or -1 if one has not run. */
static int64_t ready_since(const graph *g, const bool *done, const node *n) {
  int64_t since = 0;
  for (int k = 0; k < n->input_count; k++) {
    const node *input = &g->nodes[n->inputs[k]];
    if (!done[n->inputs[k]]) return -1;
    if (input->start_ns + input->time_ns > since) since = input->start_ns + input->time_ns;
  }
  return since;
}

static int longest_ready(const graph *g, const bool *done) {
  int best = 0;
  int64_t earliest = INT64_MAX;
  for (int i = 0; i < g->count; i++) {
    int64_t since = done[i] ? -1 : ready_since(g, done, &g->nodes[i]);
    if (since < 0 || since > earliest) continue;
    if (since < earliest || strcmp(g->nodes[i].name, g->nodes[best].name) < 0) best = i;
    earliest = since;
  }
  return best;
}

static void expect_when_ready(graph *g) {
  bool done[MOST_NODES] = {false};
  int64_t clock = 0;
  for (int step = 0; step < g->count; step++) {
    int next = longest_ready(g, done);
    node *n = &g->nodes[next];
    n->start_ns = clock;
    clock += n->time_ns;
    for (int value = 0; value < g->count; value++) {
      bool awaited = false;
      for (int i = 0; i < g->count; i++) awaited |= !done[i] && reads(&g->nodes[i], value);
      if (awaited && (done[value] || value == next)) n->live_bytes += g->nodes[value].bytes;
    }
    done[next] = true;
  }
}

static void compare(opcost_engine *engine, opcost_report *report, const graph *g) {
  int64_t peak = 0, time = 0;
  assert_int_equal(opcost_report_totals(report)->nodes, g->count);
  for (int i = 0; i < g->count; i++) {
    const opcost_node *got = NULL;
    assert_ok(engine, opcost_report_node(&got, report, (size_t)i));
    const node *expected = &g->nodes[got->name[1] - 'a'];
    assert_int_equal(got->start_ns, expected->start_ns);
    assert_int_equal(got->live_bytes, expected->live_bytes);
    if (expected->live_bytes > peak) peak = expected->live_bytes;
    time += expected->time_ns;
  }
  assert_int_equal(opcost_report_totals(report)->peak_bytes, peak);
  assert_int_equal(opcost_report_totals(report)->time_ns, time);
}

static void check_schedule(opcost_engine *engine, const char *rules, void (*expect)(graph *)) {
  uint64_t seed = 1;
  assert_ok(engine, opcost_engine_add_rules(engine, "schedule", rules));
  for (int i = 0; i < TRIALS; i++) {
    graph g = draw_graph(&seed);
    opcost_model *model = build(engine, &g);
    opcost_report *report = NULL;
    expect(&g);
    assert_ok(engine, opcost_estimate(&report, model));
    compare(engine, report, &g);
    opcost_report_free(report);
    opcost_model_free(model);
  }
}

static void in_order_memory_is_held_until_its_last_view_is_read(void **state) {
  check_schedule(((fixture *)*state)->engine, SCHEDULE("order"), expect_in_order);
}

static void when_ready_the_node_that_has_waited_longest_runs(void **state) {
  check_schedule(((fixture *)*state)->engine, SCHEDULE("ready"), expect_when_ready);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(in_order_memory_is_held_until_its_last_view_is_read),
      TEST(when_ready_the_node_that_has_waited_longest_runs),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
