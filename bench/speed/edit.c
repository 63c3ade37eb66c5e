/* Prints the CPU nanoseconds for an estimate of a graph of 10,000 nodes, in blocks of MatMul, Add,
 * an activation and Softmax.
 *
 *   bench_edit afresh WIDTHS   building the graph and estimating it
 *   bench_edit edit WIDTHS     replacing one activation and estimating again
 *   bench_edit trial WIDTHS    the same on a copy, with an op that moves fewer bytes
 *   bench_edit insert WIDTHS   inserting an activation and estimating again
 *
 * The blocks have WIDTHS different widths: 1 makes them equal, and 2500 makes every op differ. */
#include <string.h>

#include "host.h"

enum { BLOCKS = 2500, ROWS = 64, LEAST_WIDTH = 256, BUILDS = 3, EDITS = 25 };

typedef struct name {
  char text[32];
} name;

static name name_of(const char *kind, int block) {
  name result;
  snprintf(result.text, sizeof result.text, "%s%d", kind, block);
  return result;
}

static opcost_tensor matrix(const char *text, const int64_t *dims) {
  return (opcost_tensor){.name = text, .dtype = "float32", .rank = 2, .dims = dims};
}

/* A node whose output is called like it. `second` may be NULL. */
static void add_node(opcost_engine *engine, opcost_builder *builder, const char *type, name own,
                     name first, const name *second) {
  opcost_tensor inputs[] = {{.name = first.text}, {.name = second ? second->text : NULL}};
  opcost_op op = {.type = type,
                  .name = own.text,
                  .inputs = inputs,
                  .input_count = second ? 2 : 1,
                  .outputs = &(opcost_tensor){.name = own.text},
                  .output_count = 1};
  must(engine, opcost_builder_add_node(builder, &op));
}

static void add_block(opcost_engine *engine, opcost_builder *builder, int block, int widths) {
  int64_t before = LEAST_WIDTH + block % widths;
  int64_t after = LEAST_WIDTH + (block + 1) % widths;
  name weight = name_of("weight", block);
  name bias = name_of("bias", block);
  opcost_tensor weights[] = {matrix(weight.text, (int64_t[]){before, after}),
                             matrix(bias.text, (int64_t[]){1, after})};
  must(engine, opcost_builder_add_weight(builder, &weights[0]));
  must(engine, opcost_builder_add_weight(builder, &weights[1]));
  add_node(engine, builder, "MatMul", name_of("product", block), name_of("x", block), &weight);
  add_node(engine, builder, "Add", name_of("sum", block), name_of("product", block), &bias);
  add_node(engine, builder, "Relu", name_of("active", block), name_of("sum", block), NULL);
  add_node(engine, builder, "Softmax", name_of("x", block + 1), name_of("active", block), NULL);
}

static opcost_model *build(opcost_engine *engine, int widths) {
  opcost_builder *builder = NULL;
  opcost_model *model = NULL;
  opcost_tensor input = matrix("x0", (int64_t[]){ROWS, LEAST_WIDTH});
  must(engine, opcost_builder_new(&builder, engine, NULL));
  must(engine, opcost_builder_add_input(builder, &input));
  for (int block = 0; block < BLOCKS; block++) add_block(engine, builder, block, widths);
  must(engine, opcost_builder_finish(&model, builder));
  opcost_builder_free(builder);
  return model;
}

static double time_afresh(opcost_engine *engine, int widths) {
  double start = cpu_ns();
  for (int round = 0; round < BUILDS; round++) {
    opcost_model *model = build(engine, widths);
    estimate(engine, model);
    opcost_model_free(model);
  }
  return (cpu_ns() - start) / BUILDS;
}

/* Puts a node of that type in the place of a block's activation, or after it. */
static void edit(opcost_engine *engine, opcost_model *model, int block, const char *type,
                 bool inserts) {
  name activation = name_of("active", block);
  name input = inserts ? activation : name_of("sum", block);
  opcost_op op = {.type = type, .inputs = &(opcost_tensor){.name = input.text}, .input_count = 1};
  opcost_new_node node = {.size = sizeof node, .op = &op, .takes_over = inserts};
  if (inserts)
    must(engine, opcost_model_insert_node(model, activation.text, &node));
  else
    must(engine, opcost_model_replace_node(model, activation.text, &node));
  estimate(engine, model);
}

static double time_edits(opcost_engine *engine, opcost_model *model, bool inserts) {
  static const char *const activations[] = {"Tanh", "Sigmoid", "Gelu"};
  double start = cpu_ns();
  for (int round = 0; round < EDITS; round++)
    edit(engine, model, round * (BLOCKS / EDITS), activations[round % 3], inserts);
  return (cpu_ns() - start) / EDITS;
}

static double time_trials(opcost_engine *engine, opcost_model *model) {
  double start = cpu_ns();
  for (int round = 0; round < EDITS; round++) {
    opcost_model *trial = NULL;
    must(engine, opcost_model_copy(&trial, model));
    edit(engine, trial, round * (BLOCKS / EDITS), "Identity", false);
    opcost_model_free(trial);
  }
  return (cpu_ns() - start) / EDITS;
}

static double time_case(opcost_engine *engine, opcost_model *model, const char *which, int widths) {
  if (strcmp(which, "afresh") == 0) return time_afresh(engine, widths);
  if (strcmp(which, "trial") == 0) return time_trials(engine, model);
  return time_edits(engine, model, strcmp(which, "insert") == 0);
}

int main(int argc, char **argv) {
  int widths = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 0;
  if (widths < 1) {
    fputs("usage: bench_edit afresh|edit|trial|insert WIDTHS\n", stderr);
    return EXIT_FAILURE;
  }
  opcost_engine *engine = NULL;
  must(NULL, opcost_engine_new(&engine));
  opcost_model *model = build(engine, widths);
  estimate(engine, model); /* which loads the rule files */
  printf("%.1f\n", time_case(engine, model, argv[1], widths));
  opcost_model_free(model);
  opcost_engine_free(engine);
  return EXIT_SUCCESS;
}
