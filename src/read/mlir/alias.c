#include "read/mlir/alias.h"

#include "read/mlir/text.h"

#include <string.h>

typedef struct oc_mlir_alias {
  const void *meaning;
  const char *start;
  size_t bytes; /* of its text, with the aliases in it written out */
  int depth;    /* of those aliases */
} oc_mlir_alias;

void oc_mlir_begin_alias(oc_mlir *in) {
  in->defining = OC_NEW(in->scratch, oc_mlir_alias, 1);
  in->defining->start = in->at;
}

void oc_mlir_end_alias(oc_mlir *in, const char *name, const void *meaning) {
  oc_mlir_alias *alias = in->defining;
  alias->meaning = meaning;
  alias->bytes += (size_t)(in->at - alias->start);
  oc_map_put(in->aliases, name, strlen(name), NULL)->constant = alias;
  in->defining = NULL;
}

const void *oc_mlir_use_alias(oc_mlir *in, const char *start, const char *name) {
  const oc_entry *entry = oc_map_find(in->aliases, name, strlen(name));
  const char *kind = *name == '!' ? "type" : "attribute";
  if (!entry) oc_mlir_fail(in, start, "nothing defines the %s '%s'", kind, name);
  const oc_mlir_alias *used = entry->constant;
  oc_mlir_alias *user = in->defining;
  if (!user) return used->meaning;
  user->bytes += used->bytes;
  if (used->depth >= user->depth) user->depth = used->depth + 1;
  if (user->depth > OC_MAX_ALIAS_DEPTH || user->bytes > OC_MAX_ALIAS_BYTES)
    oc_mlir_fail(in, start, "aliases expand past the limit of %d levels or %d MiB",
                 OC_MAX_ALIAS_DEPTH, OC_MAX_ALIAS_BYTES >> 20);
  return used->meaning;
}
