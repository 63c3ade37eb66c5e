#include "read/mlir/op.h"

#include "read/mlir/alias.h"
#include "read/mlir/attr.h"
#include "read/mlir/dialect.h"
#include "read/mlir/location.h"
#include "read/mlir/parts.h"
#include "read/mlir/short_form.h"
#include "read/mlir/text.h"
#include "read/mlir/type.h"

/* "name"(operands)[successors] <{properties}> (regions) {attributes} : signature */
void oc_mlir_generic_form(oc_mlir *in, oc_mlir_op *op, oc_mlir_types *results) {
  oc_mlir_name_op(in, op, oc_mlir_string(in, NULL));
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

/* An op may name all of its results or none. */
static void type_results(oc_mlir *in, oc_mlir_op *op, const oc_mlir_types *types) {
  size_t named = op->results.count;
  if (named && named != types->count)
    oc_mlir_fail(in, op->at, "'%s' names %zu results, but its type has %zu", op->name, named,
                 types->count);
  if (types->count > OC_MAX_OPERANDS)
    oc_mlir_fail(in, op->at, "more results than the limit of %d", OC_MAX_OPERANDS);
  for (size_t i = 0; i < types->count; i++) {
    if (!named) OC_PUSH(in->scratch, op->results)->name = NULL;
    op->results.items[i].type = types->items[i];
  }
}

static void add_op(oc_mlir *in, oc_mlir_block *block) {
  oc_mlir_op *op = OC_NEW(in->scratch, oc_mlir_op, 1);
  op->at = in->at;
  op->line = in->line;
  if (oc_mlir_peek(in) == '%') oc_mlir_add_results(in, op);
  oc_mlir_types types = {0};
  if (oc_mlir_peek(in) == '"')
    oc_mlir_generic_form(in, op, &types);
  else
    oc_mlir_short_form(in, op, &types);
  op->location = oc_mlir_skip_location(in);
  type_results(in, op, &types);
  *OC_PUSH(in->scratch, block->ops) = op;
}

/* `^name(arguments):` */
static void read_label(oc_mlir *in, oc_mlir_block *block) {
  oc_mlir_word(in);
  if (oc_mlir_peek(in) == '(') {
    *block = (oc_mlir_block){0};
    oc_mlir_add_arguments(in, block);
  }
  oc_mlir_expect(in, ":");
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
    read_label(in, block);
  }
  in->depth--;
  *OC_PUSH(in->scratch, op->regions) = region;
}

/* `#name = attribute`, `#name = location` or `!name = type` */
static void define_alias(oc_mlir *in) {
  const char *name = oc_mlir_word(in);
  oc_mlir_expect(in, "=");
  oc_mlir ahead = *in;
  if (oc_mlir_accept_word(&ahead, "loc")) {
    oc_mlir_define_location(in, name);
    return;
  }
  oc_mlir_begin_alias(in);
  if (*name == '!')
    oc_mlir_end_alias(in, name, oc_mlir_type(in));
  else
    oc_mlir_end_alias(in, name, oc_mlir_attr(in));
}

oc_mlir_block oc_mlir_file(oc_mlir *in) {
  oc_mlir_block top = {0};
  for (char next = oc_mlir_peek(in); in->at < in->end; next = oc_mlir_peek(in)) {
    if (next == '#' || next == '!')
      define_alias(in);
    else if (next == '{') /* {-# the contents of dense resources #-} */
      oc_mlir_skip_group(in);
    else
      add_op(in, &top);
  }
  return top;
}
