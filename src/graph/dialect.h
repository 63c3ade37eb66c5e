/* The dialects: vocabularies of ops. All that the engine knows of one is its row in dialect.c. */
#ifndef OC_DIALECT_H
#define OC_DIALECT_H

#include "opcost.h"

typedef struct oc_dialect_info {
  const char *name;
  /* For an op whose file or host names no opset: in the dialect's own domain, and in any other.
   * They are 0 in a dialect that has no opsets. */
  int opset, domain_opset;
  /* NULL, or what files may call the dialect's own domain, which is "" here: "ai.onnx". */
  const char *own_domain;
  /* NULL, or its namespace in MLIR. With "tf", tf.Add is of the dialect's own domain, and
   * tf_device.launch of its domain tf_device. */
  const char *mlir_prefix;
  /* NULL, or a list that ends in NULL: namespaces in MLIR that are its domains. */
  const char *const *mlir_domains;
  /* NULL, or the dialect that an earlier release gave these ops. Rules for that one still apply. */
  const char *formerly;
  /* NULL, or lists that end in NULL: the ops that set a node's `joins` and `closes_loop`. */
  const char *const *joining_ops, *const *loop_closing_ops;
  /* NULL, or such a list: the ops with no input that give a constant or a variable. */
  const char *const *stored_ops;
  /* NULL, or the op that holds a tensor in its attribute "value". That is stored like an
   * initializer, and so counts among the parameters even where the op does not run. */
  const char *constant_op;
  /* Its exporters run a model and declare the sizes that they saw, even those that data decides. */
  bool traced_shapes;
  /* The scope of an op in a function goes on from that of the call, as JAX writes them. */
  bool relative_scopes;
  bool eager; /* its ops ran in the order of the file */
} oc_dialect_info;

/* Whether one of a dialect's lists has the op. */
bool oc_is_listed(const char *op, const char *const *list);

bool oc_is_dialect(opcost_dialect dialect);
const oc_dialect_info *oc_dialect_about(opcost_dialect dialect);

/* False if no dialect has the name, in any letter case. */
bool oc_dialect_parse(opcost_dialect *out, const char *name);

/* The dialect of the MLIR ops called "PREFIX.name": OPCOST_MLIR unless another one claims them. */
opcost_dialect oc_dialect_of_mlir_prefix(const char *prefix);

/* The domain as op types have it: "" for the dialect's own, however the file spells that. */
const char *oc_dialect_domain(opcost_dialect dialect, const char *spelling);

static inline const char *oc_dialect_name(opcost_dialect dialect) {
  return oc_dialect_about(dialect)->name;
}

static inline int oc_default_opset(opcost_dialect dialect, const char *domain) {
  const oc_dialect_info *about = oc_dialect_about(dialect);
  return *domain ? about->domain_opset : about->opset;
}

#endif
