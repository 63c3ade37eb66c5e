#include "graph/scope.h"

#include <stdio.h>
#include <string.h>

#include "base/limits.h"

typedef struct part {
  const char *text;
  size_t length;
} part;

/* PyTorch's exporter repeats a container's name in those of its items: "blocks", then "blocks.0".
 */
static bool is_item_of(part item, part container) {
  size_t dot = container.length;
  if (dot == 0 || item.length < dot + 2) return false;
  if (memcmp(item.text, container.text, dot) != 0) return false;
  char first_digit = item.text[dot + 1];
  return item.text[dot] == '.' && first_digit >= '0' && first_digit <= '9';
}

static const char *module_path(oc_pool *pool, const char *name, const char *last_slash) {
  size_t most = (size_t)(last_slash - name);
  char *path = (char *)oc_pool_key(pool, most / sizeof(uint64_t) + 1);
  size_t length = 0;
  part previous = {"", 0};
  for (const char *start = name + 1; start < last_slash;) {
    part current = {start, strcspn(start, "/")};
    start += current.length + 1;
    if (!current.length) continue;
    if (is_item_of(current, previous))
      length -= previous.length;
    else if (length)
      path[length++] = '.';
    memcpy(path + length, current.text, current.length);
    length += current.length;
    previous = current;
  }
  return length ? oc_intern(pool, path, length) : NULL;
}

const char *oc_scope_of_name(oc_pool *pool, const char *name) {
  const char *last_slash = strrchr(name, '/');
  if (!last_slash) return NULL;
  if (name[0] == '/') return module_path(pool, name, last_slash);
  return oc_intern(pool, name, (size_t)(last_slash - name));
}

const char *oc_join_scopes(oc_pool *pool, const char *outer, const char *inner) {
  size_t outer_length = strlen(outer);
  bool has_prefix = strncmp(inner, outer, outer_length) == 0;
  if (has_prefix && (inner[outer_length] == '/' || !inner[outer_length])) return inner;
  size_t length = outer_length + 1 + strlen(inner);
  if (length > OC_MAX_NAME) return outer;
  char *path = (char *)oc_pool_key(pool, length / sizeof(uint64_t) + 1);
  snprintf(path, length + 1, "%s/%s", outer, inner);
  return oc_intern(pool, path, length);
}
