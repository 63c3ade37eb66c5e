#include "read/mlir/custom.h"

#include "read/mlir/attr.h"
#include "read/mlir/op.h"
#include "read/mlir/text.h"

#include <string.h>

static bool is(const oc_mlir_op *op, const char *name) { return strcmp(op->name, name) == 0; }

static void module_form(oc_mlir *in, oc_mlir_op *op) {
  if (oc_mlir_accept(in, "@")) oc_mlir_name(in, "the module's name");
  if (oc_mlir_accept_word(in, "attributes")) oc_mlir_add_dictionary(in, op);
  oc_mlir_add_region(in, op, (oc_mlir_block){0});
}

static void function_form(oc_mlir *in, oc_mlir_op *op) {
  oc_mlir_block entry = {0};
  op->is_private = oc_mlir_accept_word(in, "private") || oc_mlir_accept_word(in, "nested");
  oc_mlir_accept_word(in, "public");
  oc_mlir_expect(in, "@");
  op->symbol = oc_mlir_name(in, "the function's name");
  oc_mlir_arguments(in, &entry);
  if (oc_mlir_accept(in, "->")) {
    if (oc_mlir_peek(in) == '(')
      oc_mlir_skip_group(in);
    else
      oc_mlir_type(in);
  }
  if (oc_mlir_accept_word(in, "attributes")) oc_mlir_add_dictionary(in, op);
  if (oc_mlir_peek(in) == '{') oc_mlir_add_region(in, op, entry);
}

static void constant_form(oc_mlir *in, oc_mlir_op *op, oc_mlir_types *results) {
  if (oc_mlir_peek(in) == '{') oc_mlir_add_dictionary(in, op);
  op->literal = in->at;
  const oc_attr *value = oc_mlir_attr(in);
  oc_tensor type = {.dtype = value->kind == OC_ATTR_BOOLEAN ? OC_BOOL
                             : value->kind == OC_ATTR_REAL  ? OC_FLOAT32
                                                            : OC_INT64};
  if (value->kind == OC_ATTR_TENSOR) type = *value->tensor;
  type.value = NULL;
  *OC_PUSH(in->scratch, *results) = oc_tensor_intern(&in->program->pool, &type);
}

/* A dictionary starts with `name =` or `name,`, or is `{}` or `{name}` on one line. */
static bool is_dictionary(oc_mlir ahead, const oc_mlir_op *op) {
  size_t line = ahead.line;
  ahead.at++;
  if (oc_mlir_peek(&ahead) == '"')
    oc_mlir_string(&ahead, NULL);
  else if (oc_mlir_peek(&ahead) == '%' || oc_mlir_peek(&ahead) == '^')
    return false;
  else
    oc_mlir_word(&ahead);
  char next = oc_mlir_peek(&ahead);
  bool awaits_region =
      !op->regions.count && (is(op, "tf_executor.graph") || is(op, "tf_executor.island"));
  return next == '=' || next == ',' || (next == '}' && ahead.line == line && !awaits_region);
}

typedef struct loose_form {
  oc_mlir_op *op;
  oc_mlir_block entry; /* the arguments that it declares for its region */
  oc_mlir_types types;
  bool exact; /* the types are the results' own */
  size_t open_brackets;
} loose_form;

static void add_type(oc_mlir *in, loose_form *form) {
  const oc_tensor *type = oc_mlir_type(in);
  *OC_PUSH(in->scratch, form->types) = type;
}

/* After a colon or an arrow: a signature, or a list with or without brackets. */
static void read_types(oc_mlir *in, loose_form *form, bool after_arrow) {
  form->types.count = 0;
  form->exact = after_arrow || oc_mlir_peek(in) == '(';
  if (form->exact && !after_arrow) {
    oc_mlir_signature(in, &form->types);
  } else if (oc_mlir_accept(in, "(")) {
    while (oc_mlir_more(in, form->types.count, ")")) add_type(in, form);
  } else {
    do add_type(in, form);
    while (oc_mlir_accept(in, ",") && !strchr("%[^", oc_mlir_peek(in)));
  }
}

/* In `%i = %start` the first value is an argument of the region. */
static void read_value(oc_mlir *in, loose_form *form) {
  oc_mlir_op *op = form->op;
  oc_mlir_add_operand(in, op);
  oc_mlir ahead = *in;
  if (oc_mlir_accept(&ahead, "="))
    OC_PUSH(in->scratch, form->entry.arguments)->name = op->operands.items[--op->operands.count];
}

static void read_keyword(oc_mlir *in, loose_form *form) {
  const char *word = oc_mlir_word(in);
  if (strcmp(word, "wraps") == 0) { /* an island of one op is that op, with a control result */
    oc_mlir_generic_form(in, form->op, &form->types);
    *OC_PUSH(in->scratch, form->types) = oc_tensor_absent(&in->program->pool);
    form->exact = true;
  } else if (strcmp(word, "as") == 0) {
    OC_PUSH(in->scratch, form->entry.arguments)->name = oc_mlir_word(in);
  } else if (form->types.count && (strcmp(word, "to") == 0 || strcmp(word, "into") == 0)) {
    read_types(in, form, true);
  } else if (*word == '^') {
    form->op->branches = true;
  } else if (!*word) {
    char c = *in->at;
    if (c <= ' ' || c > '~') oc_mlir_unexpected(in, "the rest of the op");
    form->open_brackets += c == '(' || c == '[';
    form->open_brackets -= form->open_brackets && (c == ')' || c == ']');
    in->at++;
  }
}

static void read_piece(oc_mlir *in, loose_form *form) {
  char c = oc_mlir_peek(in);
  if (c == '%')
    read_value(in, form);
  else if (c == '"')
    oc_mlir_string(in, NULL);
  else if (c == '<')
    oc_mlir_skip_group(in);
  else if (c == '{' && is_dictionary(*in, form->op))
    oc_mlir_add_dictionary(in, form->op);
  else if (c == '{')
    oc_mlir_add_region(in, form->op, form->entry);
  else if (oc_mlir_accept(in, "@"))
    form->op->symbol = oc_mlir_name(in, "a symbol");
  else if (oc_mlir_accept(in, ":") || oc_mlir_accept(in, "->"))
    read_types(in, form, c == '-');
  else
    read_keyword(in, form);
}

static bool goes_on(oc_mlir *in, const loose_form *form) {
  char c = oc_mlir_peek(in);
  if (in->at == in->end || c == '}') return false;
  if (form->open_brackets || c == ':' || c == '-' || c == '{') return true;
  oc_mlir ahead = *in;
  if (oc_mlir_accept_word(&ahead, "loc")) return false;
  const char *before = in->at - 1;
  while (*before == ' ' || *before == '\t') before--;
  if (*before != '\n') return true;
  while (*before == ' ' || *before == '\r' || *before == '\n') before--;
  return *before == ',' && c == '%' && !form->types.count && form->op->operands.count;
}

/* The short forms give one type for all the results. NULL leaves it to the op's region. */
static const oc_tensor *implied_type(oc_mlir *in, const loose_form *form, size_t index) {
  const oc_mlir_op *op = form->op;
  oc_pool *pool = &in->program->pool;
  size_t count = form->types.count;
  if (strncmp(op->name, "tf_executor.", strlen("tf_executor.")) == 0) {
    if (is(op, "tf_executor.graph")) return NULL;
    if (index + 1 == op->results.count || (index && is(op, "tf_executor.NextIteration.Source")))
      return oc_tensor_absent(pool);
    if (index && is(op, "tf_executor.Merge"))
      return oc_tensor_intern(pool, &(oc_tensor){.dtype = OC_INT32});
    return count ? form->types.items[0] : NULL;
  }
  return count ? form->types.items[count == op->results.count ? index : count - 1] : NULL;
}

static void read_loosely(oc_mlir *in, oc_mlir_op *op, oc_mlir_types *results) {
  loose_form form = {.op = op};
  while (goes_on(in, &form)) read_piece(in, &form);
  if (form.exact && (op->results.count || !op->regions.count)) {
    *results = form.types;
    return;
  }
  for (size_t i = 0; i < op->results.count; i++)
    *OC_PUSH(in->scratch, *results) = implied_type(in, &form, i);
}

void oc_mlir_custom_form(oc_mlir *in, oc_mlir_op *op, oc_mlir_types *results) {
  static const char *const short_names[] = {"builtin.module", "func.func",
                                            "func.return",    "func.call",
                                            "func.constant",  "func.call_indirect"};
  op->name = oc_mlir_name(in, "an op");
  for (size_t i = 0; i < OC_COUNT(short_names); i++)
    if (is(op, strchr(short_names[i], '.') + 1)) op->name = short_names[i];
  if (!strchr(op->name, '.')) oc_mlir_fail(in, op->at, "'%s' is no op of any dialect", op->name);
  if (is(op, "builtin.module"))
    module_form(in, op);
  else if (is(op, "func.func"))
    function_form(in, op);
  else if (is(op, "arith.constant"))
    constant_form(in, op, results);
  else
    read_loosely(in, op, results);
}
