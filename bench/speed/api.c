/* Times the C API, and prints CPU nanoseconds. It uses only the calls of release 1.0.
 *
 *   bench_api switch MODEL  estimating a model again after switching between a GPU and a CPU
 *
 * These use the grappler rules, and their time is for one node or op:
 *
 *   bench_api again GRAPH   estimating a graph again after a change of device
 *   bench_api ops OPLIST    opcost_estimate_op() on each op of a file, which it has to work out
 *   bench_api bare OPLIST   the same, with a rule on top that reads and computes nothing
 *   bench_api same OPLIST   the same ops, when they have been asked before */
#include <string.h>

#include "host.h"

enum { ROUNDS = 50 };

static const char *const devices[] = {"return { gigaops = 15667.2, gb_per_sec = 900 }",
                                      "return { gigaops = 19500, gb_per_sec = 1555 }"};

static const char bare_rules[] = "local rules, work = require('opcost.rules').new {}, {}\n"
                                 "rules:cost('*', function() return work end)\n"
                                 "return rules";

static double time_switch(opcost_engine *engine, opcost_model *model) {
  static const char *const names[] = {"h100", "xeon-8480"};
  double start = 0;
  for (int round = 0; round < 2 + ROUNDS; round++) {
    if (round == 2) start = cpu_ns(); /* the first two load the rule files */
    must(engine, opcost_engine_set_device(engine, names[round % 2], NULL));
    estimate(engine, model);
  }
  return (cpu_ns() - start) / ROUNDS;
}

static double time_again(opcost_engine *engine, opcost_model *model) {
  int64_t nodes = estimate(engine, model);
  double start = cpu_ns();
  for (int round = 1; round <= ROUNDS; round++) {
    must(engine, opcost_engine_set_device(engine, "device", devices[round % 2]));
    estimate(engine, model);
  }
  return (cpu_ns() - start) / ROUNDS / (double)nodes;
}

/* The ops of a file, as a host would hold them. A callback is lent each, and keeps a copy. */
typedef struct op_list {
  opcost_op *ops;
  size_t count;
} op_list;

static void *keep(const void *bytes, size_t size) {
  void *copy = bytes ? malloc(size + 1) : NULL;
  if (bytes && !copy) exit(EXIT_FAILURE);
  return copy ? memcpy(copy, bytes, size) : NULL;
}

static const opcost_tensor *keep_tensors(const opcost_tensor *lent, size_t count) {
  opcost_tensor *tensors = keep(lent, count * sizeof *lent);
  for (opcost_tensor *t = tensors; tensors && t < tensors + count; t++) {
    t->dims = keep(t->dims, (t->rank > 0 ? (size_t)t->rank : 0) * sizeof *t->dims);
    t->integers = keep(t->integers, t->value_count * sizeof *t->integers);
    t->reals = keep(t->reals, t->value_count * sizeof *t->reals);
  }
  return tensors;
}

/* Texts and lists of numbers belong to the model, which outlasts the copies. */
static opcost_verdict collect(opcost_work *work, const opcost_op *lent, void *data) {
  (void)work;
  op_list *all = data;
  opcost_op *op = &all->ops[all->count++];
  opcost_attr *attrs = keep(lent->attrs, lent->attr_count * sizeof *attrs);
  *op = *lent;
  op->inputs = keep_tensors(lent->inputs, lent->input_count);
  op->outputs = keep_tensors(lent->outputs, lent->output_count);
  for (opcost_attr *a = attrs; attrs && a < attrs + op->attr_count; a++) {
    a->tensor = keep_tensors(a->tensor, 1);
    a->integers = keep(a->integers, a->count * sizeof *a->integers);
    a->texts = (const char *const *)keep((const void *)a->texts, a->count * sizeof *a->texts);
  }
  op->attrs = attrs;
  return OPCOST_RULE_DONE;
}

/* Leaves the engine with the grappler rules. */
static op_list list_ops(opcost_engine *engine, opcost_model *model) {
  static op_list all; /* kept to the end of the run */
  all.ops = calloc((size_t)estimate(engine, model), sizeof *all.ops);
  if (!all.ops) exit(EXIT_FAILURE);
  must(engine, opcost_engine_add_callback(engine, "*", collect, &all));
  estimate(engine, model);
  must(engine, opcost_engine_clear_rules(engine));
  must(engine, opcost_engine_add_rules(engine, "grappler", NULL));
  return all;
}

/* With `afresh`, each round has a device of its own, for which no result can have been kept. */
static double time_ops(opcost_engine *engine, op_list all, bool afresh) {
  double start = 0;
  for (int round = 0; round <= ROUNDS; round++) {
    if (round == 1) start = cpu_ns(); /* the first loads the rule files */
    char name[sizeof "round 1000"];
    snprintf(name, sizeof name, "round %d", round);
    if (afresh) must(engine, opcost_engine_set_device(engine, name, devices[0]));
    const opcost_node *node = NULL;
    for (size_t i = 0; i < all.count; i++)
      must(engine, opcost_estimate_op(&node, engine, &all.ops[i]));
  }
  return (cpu_ns() - start) / ROUNDS / (double)all.count;
}

static double time_case(opcost_engine *engine, opcost_model *model, const char *name) {
  if (strcmp(name, "switch") == 0) return time_switch(engine, model);
  must(engine, opcost_engine_set_device(engine, "device", devices[0]));
  must(engine, opcost_engine_add_rules(engine, "grappler", NULL));
  if (strcmp(name, "again") == 0) return time_again(engine, model);
  op_list all = list_ops(engine, model);
  if (strcmp(name, "bare") == 0) must(engine, opcost_engine_add_rules(engine, "bare", bare_rules));
  return time_ops(engine, all, strcmp(name, "same") != 0);
}

int main(int argc, char **argv) {
  if (argc != 3) {
    fputs("usage: bench_api switch|again|ops|bare|same FILE\n", stderr);
    return EXIT_FAILURE;
  }
  opcost_engine *engine = NULL;
  opcost_model *model = NULL;
  must(NULL, opcost_engine_new(&engine));
  must(engine, opcost_model_open(&model, engine, argv[2], NULL));
  printf("%.1f\n", time_case(engine, model, argv[1]));
  opcost_model_free(model);
  opcost_engine_free(engine);
  return EXIT_SUCCESS;
}
