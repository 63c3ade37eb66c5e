#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char net[] = "ir_version: 10 opset_import { version: 20 } graph {"
                   "  input { name: 'x' type { tensor_type { elem_type: 1"
                   "    shape { dim { dim_param: 'batch' } dim { dim_value: 100 } } } } }"
                   "  initializer { name: 'w' data_type: 1 dims: [100, 10] }"
                   "  node { name: 'relu' op_type: 'Relu' input: 'x' output: 'a' }"
                   "  node { name: 'dense' op_type: 'MatMul' input: ['a', 'w'] output: 'y' }"
                   "  output { name: 'y' } }";

int set_up(void **state) {
  fixture *f = *state = calloc(1, sizeof *f);
  return !f || opcost_engine_new(&f->engine) || opcost_engine_set_device(f->engine, "ten", TEN) ||
         opcost_model_read(&f->model, f->engine, net, strlen(net), NULL) ||
         opcost_model_bind_dim(f->model, "batch", 10);
}

int tear_down(void **state) {
  fixture *f = *state;
  opcost_model_free(f->model);
  opcost_engine_free(f->engine);
  free(f);
  return 0;
}

opcost_totals totals_of(opcost_engine *engine, opcost_model *model) {
  opcost_report *report = NULL;
  assert_ok(engine, opcost_estimate(&report, model));
  opcost_totals totals = *opcost_report_totals(report);
  opcost_report_free(report);
  return totals;
}

opcost_status add_node(opcost_builder *builder, const char *type, const char *name,
                       const char *const *inputs) {
  opcost_tensor named[8] = {{0}};
  opcost_op op = {type, .name = name, .inputs = named, .outputs = &(opcost_tensor){.name = name},
                  .output_count = 1};
  for (; inputs[op.input_count]; op.input_count++)
    named[op.input_count].name = inputs[op.input_count];
  return opcost_builder_add_node(builder, &op);
}

void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "wb");
  assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* Knuth's MMIX generator, of which the high bits are the good ones. */
int64_t draw(uint64_t *seed, int64_t bound) {
  *seed = *seed * 6364136223846793005U + 1442695040888963407U;
  return (int64_t)(((unsigned __int128)*seed * (uint64_t)bound) >> 64);
}

void check_status(const opcost_engine *engine, opcost_status got, opcost_status expected,
                  const char *words, const char *file, int line) {
  const char *message = got == OPCOST_OK ? "" : opcost_engine_error(engine);
  if (got == expected && strstr(message, words)) return;
  print_error("status %d with '%s' expected, got %d with '%s'\n", expected, words, got, message);
  _fail(file, line);
}
