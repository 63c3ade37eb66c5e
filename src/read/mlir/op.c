#include "read/mlir/op.h"

#include "read/mlir/alias.h"
#include "read/mlir/custom.h"
#include "read/mlir/text.h"

#include <inttypes.h>

static void skip_location(oc_mlir *in) {
  if (oc_mlir_accept_word(in, "loc")) oc_mlir_skip_group(in);
}

static const char *value_name(oc_mlir *in) {
  if (oc_mlir_peek(in) != '%') oc_mlir_unexpected(in, "a value such as %0");
  return oc_mlir_word(in);
}

static const char *member_name(oc_mlir *in, const char *group, int64_t index) {
  return index ? oc_format(in->scratch, "%s#%" PRId64, group, index) : group;
}

static int64_t read_count(oc_mlir *in) {
  const char *start = in->at;
  oc_element count = oc_mlir_number(in, NULL);
  if (count.kind != OC_INTEGER || count.integer < 0 || count.integer > OC_MAX_OPERANDS)
    oc_mlir_fail(in, start, "a whole number up to %d expected", OC_MAX_OPERANDS);
  return count.integer;
}

void oc_mlir_add_operand(oc_mlir *in, oc_mlir_op *op) {
  const char *name = value_name(in);
  if (in->at < in->end && *in->at == '#') {
    in->at++;
    name = member_name(in, name, read_count(in));
  }
  if (op->operands.count == OC_MAX_OPERANDS)
    oc_mlir_fail(in, op->at, "more operands than the limit of %d", OC_MAX_OPERANDS);
  *OC_PUSH(in->scratch, op->operands) = name;
}

void oc_mlir_add_dictionary(oc_mlir *in, oc_mlir_op *op) {
  if (oc_mlir_peek(in) != '{') oc_mlir_unexpected(in, "'{'");
  *OC_PUSH(in->scratch, op->dictionaries) = in->at;
  oc_mlir_skip_group(in);
}

void oc_mlir_arguments(oc_mlir *in, oc_mlir_block *block) {
  oc_mlir_expect(in, "(");
  for (size_t i = 0; oc_mlir_more(in, i, ")"); i++) {
    oc_mlir_value argument = {.name = ""}; /* a function with no body names none */
    if (oc_mlir_peek(in) == '%') {
      argument.name = oc_mlir_word(in);
      oc_mlir_expect(in, ":");
    }
    argument.type = oc_mlir_type(in);
    if (oc_mlir_peek(in) == '{') {
      argument.dictionary = in->at;
      oc_mlir_skip_group(in);
    }
    skip_location(in);
    *OC_PUSH(in->scratch, block->arguments) = argument;
  }
}

/* `%a, %b:2 =` */
static void read_results(oc_mlir *in, oc_mlir_op *op) {
  for (size_t i = 0; oc_mlir_more(in, i, "="); i++) {
    const char *group = value_name(in);
    int64_t count = oc_mlir_accept(in, ":") ? read_count(in) : 1;
    if (op->results.count + (size_t)count > OC_MAX_OPERANDS)
      oc_mlir_fail(in, op->at, "more results than the limit of %d", OC_MAX_OPERANDS);
    for (int64_t j = 0; j < count; j++)
      OC_PUSH(in->scratch, op->results)->name = member_name(in, group, j);
  }
}

void oc_mlir_generic_form(oc_mlir *in, oc_mlir_op *op, oc_mlir_types *results) {
  op->name = oc_mlir_string(in, NULL);
  oc_mlir_expect(in, "(");
  for (size_t i = 0; oc_mlir_more(in, i, ")"); i++) oc_mlir_add_operand(in, op);
  op->branches = oc_mlir_peek(in) == '[';
  if (op->branches) oc_mlir_skip_group(in);
  if (oc_mlir_accept(in, "<")) {
    oc_mlir_add_dictionary(in, op);
    oc_mlir_expect(in, ">");
  }
  if (oc_mlir_accept(in, "("))
    for (size_t i = 0; oc_mlir_more(in, i, ")"); i++)
      oc_mlir_add_region(in, op, (oc_mlir_block){0});
  if (oc_mlir_peek(in) == '{') oc_mlir_add_dictionary(in, op);
  oc_mlir_expect(in, ":");
  oc_mlir_signature(in, results);
}

static void add_op(oc_mlir *in, oc_mlir_block *block) {
  oc_mlir_op *op = OC_NEW(in->scratch, oc_mlir_op, 1);
  oc_mlir_types types = {0};
  op->at = in->at;
  op->line = in->line;
  if (oc_mlir_peek(in) == '%') read_results(in, op);
  if (oc_mlir_peek(in) == '"')
    oc_mlir_generic_form(in, op, &types);
  else
    oc_mlir_custom_form(in, op, &types);
  skip_location(in);
  if (op->results.count && op->results.count != types.count)
    oc_mlir_fail(in, op->at, "'%s' names %zu results, but its type has %zu", op->name,
                 op->results.count, types.count);
  for (size_t i = 0; i < types.count; i++) {
    if (i == op->results.count) OC_PUSH(in->scratch, op->results)->name = NULL;
    op->results.items[i].type = types.items[i];
  }
  *OC_PUSH(in->scratch, block->ops) = op;
}

void oc_mlir_add_region(oc_mlir *in, oc_mlir_op *op, oc_mlir_block entry) {
  oc_mlir_region region = {0};
  oc_mlir_block *block = OC_PUSH(in->scratch, region);
  *block = entry;
  oc_mlir_expect(in, "{");
  const char *opening = in->at - 1;
  oc_mlir_nest(in);
  while (!oc_mlir_accept(in, "}")) {
    if (in->at == in->end) oc_mlir_fail(in, opening, "this '{' is never closed");
    if (oc_mlir_peek(in) != '^') {
      add_op(in, block);
      continue;
    }
    if (block->ops.count) block = OC_PUSH(in->scratch, region);
    oc_mlir_word(in);
    if (oc_mlir_peek(in) == '(') oc_mlir_arguments(in, block);
    oc_mlir_expect(in, ":");
  }
  in->depth--;
  *OC_PUSH(in->scratch, op->regions) = region;
}

oc_mlir_block oc_mlir_file(oc_mlir *in) {
  oc_mlir_block top = {0};
  for (char c = oc_mlir_peek(in); in->at < in->end; c = oc_mlir_peek(in)) {
    if (c == '#' || c == '!')
      oc_mlir_define_alias(in);
    else if (c == '{') /* {-# the contents of dense resources #-} */
      oc_mlir_skip_group(in);
    else
      add_op(in, &top);
  }
  return top;
}
