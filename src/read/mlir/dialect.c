#include "read/mlir/dialect.h"

#include <string.h>

static const oc_mlir_dialect blank_dialect = {.name = ""};
static const oc_mlir_form blank_form = {.op = ""};

const oc_mlir_dialect *oc_mlir_dialect_of(const oc_mlir *in, const char *name) {
  size_t length = strcspn(name, ".");
  for (const oc_mlir_dialect *const *dialect = in->dialects; *dialect; dialect++) {
    const char *known = (*dialect)->name;
    if (strncmp(known, name, length) == 0 && !known[length]) return *dialect;
  }
  return &blank_dialect;
}

const char *oc_mlir_mnemonic(const char *name) {
  const char *dot = strchr(name, '.');
  return dot ? dot + 1 : "";
}

void oc_mlir_name_op(const oc_mlir *in, oc_mlir_op *op, const char *name) {
  const char *mnemonic = oc_mlir_mnemonic(name);
  op->name = name;
  op->dialect = oc_mlir_dialect_of(in, name);
  op->form = &blank_form;
  for (const oc_mlir_form *form = op->dialect->forms; form && form->op; form++)
    if (strcmp(form->op, mnemonic) == 0) op->form = form;
}
