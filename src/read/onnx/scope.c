#include "read/onnx/scope.h"

#include "base/limits.h"
#include "graph/scope.h"
#include "read/protobuf/survey.h"

#include <string.h>

enum { KEY_FIELD = 1, VALUE_FIELD = 2 }; /* of a MetadataEntry */

/* Its value is a Python list of the modules around the node, outermost first, and last the op's own
 * name: ['', 'blocks.0', 'blocks.0.1', 'linear_1']. */
static const char scopes_key[] = "pkg.torch.onnx.name_scopes";

static oc_bytes_view text_field(oc_bytes_view entry, uint32_t number) {
  oc_bytes_view text;
  if (oc_find_field(&text, entry, number, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)) return text;
  return (oc_bytes_view){0};
}

/* The entries are not unpacked, since most of their bytes are stack traces. */
static oc_bytes_view find_scopes(oc_parts metadata) {
  for (oc_bytes_view entry; oc_next_part(&entry, &metadata);) {
    oc_bytes_view key = text_field(entry, KEY_FIELD);
    if (key.size == sizeof scopes_key - 1 && oc_starts_with(key, scopes_key))
      return text_field(entry, VALUE_FIELD);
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

const char *oc_onnx_scope(oc_pool *pool, const char *name, oc_parts metadata) {
  oc_bytes_view list = find_scopes(metadata);
  oc_bytes_view last;
  if (!next_item(&last, &list)) return oc_scope_of_name(pool, name);
  oc_bytes_view module = {0};
  for (oc_bytes_view item; next_item(&item, &list);) {
    module = last;
    last = item;
  }
  if (!module.size || module.size > OC_MAX_NAME) return NULL;
  return oc_intern(pool, (const char *)module.data, module.size);
}
