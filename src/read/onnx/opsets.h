/* ONNX's domains, and the opset version that a model or function imports of each. */
#ifndef OC_ONNX_OPSETS_H
#define OC_ONNX_OPSETS_H

#include "base/map.h"
#include "onnx.pb-c.h"

typedef struct oc_onnx_opsets {
  oc_map versions;                    /* by domain */
  const struct oc_onnx_opsets *outer; /* a function falls back on the model's */
} oc_onnx_opsets;

oc_onnx_opsets oc_onnx_import(oc_arena *arena, OcOnnx__OperatorSetIdProto **imports, size_t count);

/* The default opset if the domain is not imported. */
int oc_onnx_opset(const oc_onnx_opsets *opsets, const char *domain);

/* "" for ONNX's own domain, however the file spells it. `domain` may be NULL. */
const char *oc_onnx_domain(const char *domain);

/* The key of a function in the library. Any of its parts may be NULL. */
const char *oc_onnx_function_key(oc_arena *arena, const char *domain, const char *name,
                                 const char *overload);

#endif
