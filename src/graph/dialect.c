#include "graph/dialect.h"

#include <strings.h>

#include "base/guard.h"

static const char *const merges[] = {"Merge", "RefMerge", NULL};
static const char *const next_iterations[] = {"NextIteration", "RefNextIteration", NULL};

static const oc_dialect_info dialects[] = {
    [OPCOST_ONNX] = {.name = "onnx", .opset = 23, .domain_opset = 1},
    [OPCOST_TENSORFLOW] = {.name = "tensorflow",
                           .joining_ops = merges,
                           .loop_closing_ops = next_iterations},
    [OPCOST_MLIR] = {.name = "mlir", .formerly = "tensorflow"},
};

bool oc_is_dialect(opcost_dialect dialect) { return (size_t)dialect < OC_COUNT(dialects); }

const oc_dialect_info *oc_dialect_about(opcost_dialect dialect) { return &dialects[dialect]; }

bool oc_dialect_parse(opcost_dialect *out, const char *name) {
  for (opcost_dialect dialect = 0; oc_is_dialect(dialect); dialect++) {
    if (strcasecmp(name, dialects[dialect].name) != 0) continue;
    *out = dialect;
    return true;
  }
  return false;
}
