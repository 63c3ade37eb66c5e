#include "graph/dialect.h"

#include <string.h>
#include <strings.h>

#include "base/guard.h"

static const char *const merges[] = {"Merge", "RefMerge", NULL};
static const char *const next_iterations[] = {"NextIteration", "RefNextIteration", NULL};
static const char *const stablehlo_domains[] = {"stablehlo", "chlo", "sdy", NULL};

static const oc_dialect_info dialects[] = {
    [OPCOST_ONNX] = {.name = "onnx",
                     .opset = 23,
                     .domain_opset = 1,
                     .own_domain = "ai.onnx",
                     .constant_op = "Constant",
                     .traced_shapes = true},
    [OPCOST_TENSORFLOW] = {.name = "tensorflow",
                           .mlir_prefix = "tf",
                           .joining_ops = merges,
                           .loop_closing_ops = next_iterations},
    [OPCOST_MLIR] = {.name = "mlir", .formerly = "tensorflow", .relative_scopes = true},
    [OPCOST_ATEN] = {.name = "aten", .own_domain = "aten"},
    [OPCOST_STABLEHLO] = {.name = "stablehlo",
                          .mlir_domains = stablehlo_domains,
                          .formerly = "tensorflow",
                          .relative_scopes = true},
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
