#include "read/onnx/scope.h"

#include "base/limits.h"
#include "graph/modules.h"
#include "graph/scope.h"
#include "read/protobuf/wire.h"

#include <string.h>

enum { KEY_FIELD = 1, VALUE_FIELD = 2 }; /* of a MetadataEntry */

/* Its value is a Python list of the modules around the node, outermost first, and last the op's own
 * name: ['', 'blocks.0', 'blocks.0.1', 'linear_1']. */
static const char scopes_key[] = "pkg.torch.onnx.name_scopes";
/* The classes of the same modules, and last the op's type. */
static const char classes_key[] = "pkg.torch.onnx.class_hierarchy";
/* What PyTorch writes in place of a module for some ops on sizes. */
static const char no_module[] = "_empty_nn_module_stack";

static oc_bytes_view text_field(oc_bytes_view entry, uint32_t number) {
  oc_bytes_view text;
  if (oc_find_field(&text, entry, number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)) return text;
  return (oc_bytes_view){0};
}

/* The entries are not unpacked, since most of their bytes are stack traces. */
static oc_bytes_view find_value(oc_parts metadata, const char *wanted) {
  for (oc_bytes_view entry; oc_next_part(&entry, &metadata);) {
    oc_bytes_view key = text_field(entry, KEY_FIELD);
    if (key.data && oc_is_text(key, wanted)) return text_field(entry, VALUE_FIELD);
  }
  return (oc_bytes_view){0};
}

/* Takes the next quoted string off `list`. False if there is none. */
static bool next_item(oc_bytes_view *out, oc_bytes_view *list) {
  while (list->size && *list->data != '\'' && *list->data != '"') *list = oc_after(*list, 1);
  if (!list->size) return false;
  oc_bytes_view inside = oc_after(*list, 1);
  const uint8_t *closing = memchr(inside.data, *list->data, inside.size);
  if (!closing) return false;
  *out = oc_first(inside, (size_t)(closing - inside.data));
  *list = oc_after(inside, out->size + 1);
  return true;
}

/* The last item of `scopes` names the op, and is no module. */
static void add_modules(oc_program *program, oc_bytes_view scopes, oc_bytes_view classes) {
  oc_bytes_view scope;
  if (!next_item(&scope, &scopes)) return;
  for (oc_bytes_view inner; next_item(&inner, &scopes); scope = inner) {
    oc_bytes_view class_name;
    if (!next_item(&class_name, &classes)) return;
    oc_program_add_module(program, (const char *)scope.data, scope.size,
                          (const char *)class_name.data, class_name.size);
  }
}

const char *oc_onnx_scope(oc_program *program, const char *name, oc_parts metadata) {
  const oc_bytes_view scopes = find_value(metadata, scopes_key);
  oc_bytes_view rest = scopes;
  oc_bytes_view last;
  if (!next_item(&last, &rest)) return oc_scope_of_name(&program->pool, name);
  oc_bytes_view module = {0};
  for (oc_bytes_view item; next_item(&item, &rest);) {
    module = last;
    last = item;
  }
  if (!module.data || module.size > OC_MAX_NAME || oc_starts_with(module, no_module)) return NULL;
  const char *path = (const char *)module.data;
  if (!oc_program_has_module(program, path, module.size))
    add_modules(program, scopes, find_value(metadata, classes_key));
  return module.size ? oc_intern(&program->pool, path, module.size) : NULL;
}
