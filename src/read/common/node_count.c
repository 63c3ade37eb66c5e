#include "read/common/node_count.h"

#include "graph/graph.h"

#include <string.h>

static oc_bytes_view after_indent(oc_bytes_view text) {
  while (text.size && (*text.data == ' ' || *text.data == '\t')) text = oc_after(text, 1);
  return text;
}

static oc_bytes_view after_line(oc_bytes_view text) {
  const uint8_t *newline = memchr(text.data, '\n', text.size);
  if (!newline) return oc_after(text, text.size);
  return oc_after(text, (size_t)(newline - text.data) + 1);
}

void oc_check_node_lines(oc_guard *guard, oc_bytes_view text, const char *const *starts) {
  if (!oc_may_have_too_many_nodes(text)) return;
  size_t count = 0;
  for (; text.size; text = after_line(text)) {
    text = after_indent(text);
    for (const char *const *start = starts; *start; start++)
      if (oc_starts_with(text, *start)) oc_check_node_count(guard, ++count);
  }
}

void oc_check_node_objects(oc_guard *guard, oc_bytes_view text) {
  if (!oc_may_have_too_many_nodes(text)) return;
  size_t count = 0;
  size_t depth = 0;
  bool quoted = false;
  for (size_t i = 0; i < text.size; i++) {
    uint8_t byte = text.data[i];
    if (byte == '"') {
      quoted = !quoted;
    } else if (quoted) {
      if (byte == '\\') i++;
    } else if (byte == '{') {
      if (depth == 0) oc_check_node_count(guard, ++count);
      depth++;
    } else if (byte == '}') {
      depth--;
    }
  }
}
