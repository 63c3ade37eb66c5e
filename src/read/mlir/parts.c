#include "read/mlir/parts.h"

#include "read/mlir/attr.h"
#include "read/mlir/location.h"
#include "read/mlir/text.h"
#include "read/mlir/type.h"

#include <inttypes.h>

static const char *value_name(oc_mlir *in) {
  if (oc_mlir_peek(in) != '%') oc_mlir_unexpected(in, "a value such as %0");
  return oc_mlir_word(in);
}

static const char *member_name(const oc_mlir *in, const char *group, int64_t index) {
  return index ? oc_format(in->scratch, "%s#%" PRId64, group, index) : group;
}

static int64_t read_count(oc_mlir *in) {
  const char *start = in->at;
  int64_t count = oc_mlir_integer(in);
  if (count < 0 || count > OC_MAX_OPERANDS)
    oc_mlir_fail(in, start, "a whole number up to %d expected", OC_MAX_OPERANDS);
  return count;
}

void oc_mlir_add_results(oc_mlir *in, oc_mlir_op *op) {
  for (size_t i = 0; oc_mlir_more(in, i, "="); i++) {
    const char *group = value_name(in);
    int64_t count = oc_mlir_accept(in, ":") ? read_count(in) : 1;
    if (op->results.count + (size_t)count > OC_MAX_OPERANDS)
      oc_mlir_fail(in, op->at, "more results than the limit of %d", OC_MAX_OPERANDS);
    for (int64_t j = 0; j < count; j++)
      OC_PUSH(in->scratch, op->results)->name = member_name(in, group, j);
  }
}

void oc_mlir_add_operand(oc_mlir *in, oc_mlir_op *op) {
  const char *name = value_name(in);
  if (oc_mlir_touches(in, '#')) {
    in->at++;
    name = member_name(in, name, read_count(in));
  }
  if (op->operands.count == OC_MAX_OPERANDS)
    oc_mlir_fail(in, op->at, "more operands than the limit of %d", OC_MAX_OPERANDS);
  *OC_PUSH(in->scratch, op->operands) = name;
}

static oc_mlir_value read_argument(oc_mlir *in) {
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
  argument.location = oc_mlir_skip_location(in);
  return argument;
}

void oc_mlir_add_arguments(oc_mlir *in, oc_mlir_block *block) {
  oc_mlir_expect(in, "(");
  for (size_t i = 0; oc_mlir_more(in, i, ")"); i++) {
    oc_mlir_value argument = read_argument(in);
    *OC_PUSH(in->scratch, block->arguments) = argument;
  }
}

void oc_mlir_add_dictionary(oc_mlir *in, oc_mlir_op *op) {
  if (oc_mlir_peek(in) != '{') oc_mlir_unexpected(in, "'{'");
  *OC_PUSH(in->scratch, op->attrs) = (oc_mlir_op_attr){.at = in->at, .read = oc_mlir_dictionary};
  oc_mlir_skip_group(in);
}

const oc_attr *oc_mlir_add_attr(oc_mlir *in, oc_mlir_op *op, const char *name,
                                oc_mlir_attr_reader *read) {
  *OC_PUSH(in->scratch, op->attrs) = (oc_mlir_op_attr){.name = name, .at = in->at, .read = read};
  return read(in);
}

void oc_mlir_set_attr(const oc_mlir *in, oc_mlir_op *op, const char *name, const oc_attr *value) {
  *OC_PUSH(in->scratch, op->attrs) = (oc_mlir_op_attr){.name = name, .value = value};
}

void oc_mlir_read_attrs(const oc_mlir *in, const oc_mlir_op *op, oc_fields *fields) {
  for (size_t i = 0; i < op->attrs.count; i++) {
    const oc_mlir_op_attr *attr = &op->attrs.items[i];
    oc_mlir there = oc_mlir_at(in, attr->at);
    const oc_attr *value = attr->value ? attr->value : attr->read(&there);
    if (attr->name)
      oc_mlir_add_field(in, fields, attr->name, value);
    else
      oc_mlir_add_fields(in, fields, value);
  }
}
