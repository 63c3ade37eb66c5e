/* A stack is entries of the form "key,path,class", joined by semicolons, outermost first. */
#include "read/pytorch/scope.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "graph/modules.h"
#include "read/common/bytes.h"

typedef struct span {
  const char *start;
  size_t length;
} span;

typedef struct module {
  span path, class_name;
} module;

/* The text up to the next comma outside brackets: a path may hold "slice(None, 2, None)". */
static span next_field(const char **at, const char *end) {
  span field = {*at, 0};
  for (int depth = 0; *at < end && (depth > 0 || **at != ','); (*at)++)
    depth += (**at == '(') - (**at == ')');
  field.length = (size_t)(*at - field.start);
  if (*at < end) (*at)++;
  return field;
}

/* A module that is reached through a slice of its list has a path such as
 * "layers.slice(2, None, None).0". That one is "layers.2". */
static span without_slice(oc_arena *scratch, span path) {
  if (!memchr(path.start, '(', path.length)) return path;
  const char *text = oc_copy_text(scratch, path.start, path.length);
  const char *slice = strstr(text, ".slice(");
  const char *after = slice ? strstr(slice, ", None).") : NULL;
  if (!after) return path;
  after += strlen(", None).");
  if (oc_has_prefix(after, "_modules.")) after += strlen("_modules.");

  char *rest = NULL;
  long first = strtol(slice + strlen(".slice("), NULL, 10); /* 0 for None */
  long index = strtol(after, &rest, 10);
  bool is_plain = rest != after && first >= 0 && index >= 0 && first <= LONG_MAX - index;
  if (!is_plain) return path;
  text = oc_format(scratch, "%.*s.%ld%s", (int)(slice - text), text, first + index, rest);
  return (span){text, strlen(text)};
}

static module read_entry(oc_arena *scratch, const char *at, const char *end) {
  next_field(&at, end);
  span path = without_slice(scratch, next_field(&at, end));
  return (module){path, {at, (size_t)(end - at)}};
}

static void add_modules(const oc_pt2_reader *reader, const char *stack) {
  while (*stack) {
    const char *end = strchrnul(stack, ';');
    module entry = read_entry(reader->scratch, stack, end);
    oc_program_add_module(reader->program, entry.path.start, entry.path.length,
                          entry.class_name.start, entry.class_name.length);
    stack = *end ? end + 1 : end;
  }
}

const char *oc_pt2_scope(const oc_pt2_graph *in, const oc_json *node) {
  const oc_json *metadata = oc_json_find(node, "metadata", OC_JSON_OBJECT);
  const oc_json *stack = oc_json_find(metadata, "nn_module_stack", OC_JSON_STRING);
  /* A node that a pass of PyTorch's added has a placeholder. */
  if (!stack || !*stack->string || strstr(stack->string, "_empty_nn_module_stack"))
    return in->scope;

  const char *last = strrchr(stack->string, ';');
  last = last ? last + 1 : stack->string;
  span path = read_entry(in->reader->scratch, last, last + strlen(last)).path;
  oc_program *program = in->reader->program;
  if (!oc_program_has_module(program, path.start, path.length))
    add_modules(in->reader, stack->string);
  return path.length ? oc_intern(&program->pool, path.start, path.length) : in->scope;
}
