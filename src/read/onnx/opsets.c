#include "read/onnx/opsets.h"

#include "graph/dialect.h"
#include "read/common/bytes.h"

#include <limits.h>
#include <string.h>

static int64_t clamp_version(int64_t version) {
  if (version < 1) return 1;
  if (version > INT_MAX) return INT_MAX;
  return version;
}

/* Of two imports of one domain, the later version counts. */
oc_onnx_opsets oc_onnx_import(oc_arena *arena, OcOnnx__OperatorSetIdProto **imports, size_t count) {
  oc_onnx_opsets opsets = {.versions = {.arena = arena}};
  for (size_t i = 0; i < count; i++) {
    const char *domain = oc_onnx_domain(imports[i]->domain);
    int64_t version = clamp_version(imports[i]->version);
    oc_entry *entry = oc_map_put(&opsets.versions, domain, strlen(domain), NULL);
    if (version > entry->number) entry->number = version;
  }
  return opsets;
}

int oc_onnx_opset(const oc_onnx_opsets *opsets, const char *domain) {
  for (; opsets; opsets = opsets->outer) {
    const oc_entry *entry = oc_map_find(&opsets->versions, domain, strlen(domain));
    if (entry) return (int)entry->number;
  }
  return oc_default_opset(OPCOST_ONNX, domain);
}

const char *oc_onnx_domain(const char *domain) {
  return oc_dialect_domain(OPCOST_ONNX, oc_or_empty(domain));
}

const char *oc_onnx_function_key(oc_arena *arena, const char *domain, const char *name,
                                 const char *overload) {
  return oc_format(arena, "%s\n%s\n%s", oc_onnx_domain(domain), oc_or_empty(name),
                   oc_or_empty(overload));
}
