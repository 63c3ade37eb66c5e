#include "read/mlir/location.h"

#include "read/mlir/text.h"

#include <string.h>

static const char *name_in(oc_mlir *in);

const char *oc_mlir_skip_location(oc_mlir *in) {
  oc_mlir_peek(in);
  const char *start = in->at;
  if (!oc_mlir_accept_word(in, "loc")) return NULL;
  oc_mlir_skip_group(in);
  return start;
}

/* Passes over a group, and gives the first name among the locations that it starts with. */
static const char *name_in_group(oc_mlir *in) {
  oc_mlir_peek(in);
  oc_mlir inside = *in;
  oc_mlir_skip_group(in);
  inside.at++;
  oc_mlir_nest(&inside);
  const char *name = name_in(&inside);
  while (!name && oc_mlir_accept(&inside, ",")) name = name_in(&inside);
  return name;
}

/* `"file":1:2 to :9`, after the file. */
static void skip_position(oc_mlir *in) {
  while (oc_mlir_accept(in, ":") || oc_mlir_accept_word(in, "to"))
    if (oc_mlir_is_digit(oc_mlir_peek(in))) oc_mlir_integer(in);
}

/* `"name"` or `"name"(location)`. A name that ends in a colon, as "MatMul:", is an op's type. */
static const char *quoted_name(oc_mlir *in) {
  size_t length = 0;
  const char *name = oc_mlir_string(in, &length);
  if (oc_mlir_peek(in) == ':') {
    skip_position(in);
    return NULL;
  }
  bool is_name = length > 0 && name[length - 1] != ':';
  if (oc_mlir_peek(in) != '(') return is_name ? name : NULL;
  if (!is_name) return name_in_group(in);
  oc_mlir_skip_group(in);
  return name;
}

static const char *name_in(oc_mlir *in) {
  if (oc_mlir_peek(in) == '"') return quoted_name(in);
  const char *word = oc_mlir_word(in);
  if (*word == '#') {
    const oc_entry *alias = oc_map_find(in->location_names, word, strlen(word));
    return alias ? alias->constant : NULL;
  }
  bool is_fused = strcmp(word, "fused") == 0;
  if (is_fused && oc_mlir_peek(in) == '<') oc_mlir_skip_group(in);
  if (is_fused || strcmp(word, "callsite") == 0 || strcmp(word, "loc") == 0)
    return name_in_group(in);
  return NULL;
}

void oc_mlir_define_location(oc_mlir *in, const char *alias) {
  const char *name = name_in(in);
  oc_map_put(in->location_names, alias, strlen(alias), NULL)->constant = name;
}

const char *oc_mlir_location_name(const oc_mlir *in, const char *at) {
  if (!at) return NULL;
  oc_mlir there = oc_mlir_at(in, at);
  return name_in(&there);
}
