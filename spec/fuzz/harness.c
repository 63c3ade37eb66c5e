#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_require(bool holds, const char *claim) {
  if (holds) return;
  fprintf(stderr, "it is not true that %s\n", claim);
  abort();
}

opcost_engine *fuzz_engine(int index) {
  static const char *const rules[FUZZ_ENGINES] = {"gpu", "grappler", "tfrt"};
  static opcost_engine *engines[FUZZ_ENGINES];
  if (!engines[index])
    fuzz_require(opcost_engine_new(&engines[index]) == OPCOST_OK &&
                     opcost_engine_add_rules(engines[index], rules[index], NULL) == OPCOST_OK,
                 "the shipped rules load");
  return engines[index];
}

static void check_tensors(const opcost_tensor *tensors, size_t count) {
  for (size_t i = 0; i < count; i++)
    for (int axis = 0; axis < tensors[i].rank; axis++)
      fuzz_require(tensors[i].dims[axis] >= OPCOST_UNKNOWN_DIM, "a dim is a size or unknown");
}

static void check_node(const opcost_node *node, bool allows_negative_work) {
  fuzz_require(node->name && node->op && strlen(node->name) + strlen(node->op) > 0,
               "a node has a name");
  fuzz_require(allows_negative_work || (node->macs >= 0 && node->ops >= 0), "no count has wrapped");
  fuzz_require(node->live_bytes >= 0, "no size has wrapped");
  check_tensors(node->inputs, node->input_count);
  check_tensors(node->outputs, node->output_count);
}

void fuzz_estimate(opcost_model *model, int engine) {
  /* Grappler counts a window's places even where they are negative, and its rules do the same. */
  bool allows_negative_work = engine == FUZZ_GRAPPLER;
  opcost_report *report = NULL;
  if (opcost_estimate(&report, model) != OPCOST_OK) return;
  const opcost_totals *totals = opcost_report_totals(report);
  fuzz_require(allows_negative_work || totals->macs >= 0, "no total count has wrapped");
  fuzz_require(totals->param_bytes >= 0 && totals->peak_bytes >= 0, "no total size has wrapped");
  for (size_t i = 0; i < (size_t)totals->nodes; i++) {
    const opcost_node *node = NULL;
    fuzz_require(opcost_report_node(&node, report, i) == OPCOST_OK, "each node can be read");
    check_node(node, allows_negative_work);
  }
  const opcost_tensor *outputs = NULL;
  size_t count = 0;
  fuzz_require(opcost_report_outputs(&outputs, &count, report) == OPCOST_OK,
               "the outputs can be read");
  check_tensors(outputs, count);
  opcost_report_free(report);
}
