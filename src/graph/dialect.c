#include "graph/dialect.h"

#include <string.h>
#include <strings.h>

#include "base/guard.h"

static const char *const merges[] = {"Merge", "RefMerge", NULL};
static const char *const next_iterations[] = {"NextIteration", "RefNextIteration", NULL};
static const char *const stablehlo_domains[] = {"stablehlo", "chlo", "sdy", NULL};

static const char *const onnx_stored[] = {"Constant", NULL};
static const char *const tensorflow_stored[] = {"Const",      "HostConst",   "Variable",
                                                "VariableV2", "VarHandleOp", NULL};
static const char *const mlir_stored[] = {"constant", NULL};

static const oc_dialect_info dialects[] = {
    [OPCOST_ONNX] = {.name = "onnx",
                     .opset = 23,
                     .domain_opset = 1,
                     .own_domain = "ai.onnx",
                     .stored_ops = onnx_stored,
                     .constant_op = "Constant",
                     .traced_shapes = true},
    [OPCOST_TENSORFLOW] = {.name = "tensorflow",
                           .mlir_prefix = "tf",
                           .joining_ops = merges,
                           .loop_closing_ops = next_iterations,
                           .stored_ops = tensorflow_stored},
    [OPCOST_MLIR] = {.name = "mlir",
                     .formerly = "tensorflow",
                     .stored_ops = mlir_stored,
                     .relative_scopes = true},
    [OPCOST_ATEN] = {.name = "aten", .own_domain = "aten", .eager = true},
    [OPCOST_STABLEHLO] = {.name = "stablehlo",
                          .mlir_domains = stablehlo_domains,
                          .stored_ops = mlir_stored,
                          .formerly = "tensorflow",
                          .relative_scopes = true},
};

/* It runs for every node, and the first letter rules out most. */
bool oc_is_listed(const char *op, const char *const *list) {
  for (; list && *list; list++)
    if (op[0] == (*list)[0] && strcmp(op, *list) == 0) return true;
  return false;
}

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

static bool claims_prefix(const oc_dialect_info *dialect, const char *prefix) {
  for (const char *const *domain = dialect->mlir_domains; domain && *domain; domain++)
    if (strcmp(prefix, *domain) == 0) return true;
  if (!dialect->mlir_prefix) return false;
  size_t length = strlen(dialect->mlir_prefix);
  if (strncmp(prefix, dialect->mlir_prefix, length) != 0) return false;
  return prefix[length] == '\0' || prefix[length] == '_';
}

opcost_dialect oc_dialect_of_mlir_prefix(const char *prefix) {
  for (opcost_dialect dialect = 0; oc_is_dialect(dialect); dialect++)
    if (claims_prefix(&dialects[dialect], prefix)) return dialect;
  return OPCOST_MLIR;
}

const char *oc_dialect_domain(opcost_dialect dialect, const char *spelling) {
  const char *own = dialects[dialect].own_domain;
  return own && strcmp(spelling, own) == 0 ? "" : spelling;
}
