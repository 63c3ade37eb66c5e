#include "read/mlir/short_form.h"

#include "read/mlir/attr.h"
#include "read/mlir/dialect.h"
#include "read/mlir/op.h"
#include "read/mlir/parts.h"
#include "read/mlir/text.h"
#include "read/mlir/type.h"

#include <string.h>

/* The ops that may leave out their dialect. */
static const char *const common_ops[] = {"builtin.module", "func.func",     "func.return",
                                         "func.call",      "func.constant", "func.call_indirect"};

/* The name with its dialect; NULL if the word is no op's name. */
static const char *full_name(const char *word) {
  if (strchr(word, '.')) return word;
  for (size_t i = 0; i < OC_COUNT(common_ops); i++)
    if (strcmp(word, oc_mlir_mnemonic(common_ops[i])) == 0) return common_ops[i];
  return NULL;
}

static bool is_one_of(char c, const char *characters) { return c && strchr(characters, c); }

/* Nothing marks the end of an op. It ends where a location follows, or where another op, a block
 * or an alias starts, on a new line or after the op's types. */
static bool has_ended(oc_mlir *in, const oc_mlir_draft *draft) {
  char next = oc_mlir_peek(in);
  if (draft->ended || in->at == in->end || next == '}') return true;
  if (draft->open_brackets || draft->after_comma) return false;
  oc_mlir ahead = *in;
  if (oc_mlir_accept_word(&ahead, "loc") || oc_mlir_accept(&ahead, "{-#")) return true;
  if (!oc_mlir_starts_line(in) && !draft->has_result_types) return false;
  if (is_one_of(next, "%\"^#!")) return true;
  return full_name(oc_mlir_word(&ahead)) != NULL;
}

/* In `%i = %start` the first value is an argument of the op's regions. */
static void read_value(oc_mlir *in, oc_mlir_draft *draft) {
  oc_mlir ahead = *in;
  const char *name = oc_mlir_word(&ahead);
  if (oc_mlir_accept(&ahead, "=")) {
    OC_PUSH(in->scratch, draft->entry.arguments)->name = name;
    *in = ahead;
  } else {
    oc_mlir_add_operand(in, draft->op);
  }
}

static void read_result_types(oc_mlir *in, oc_mlir_draft *draft) {
  draft->types = (oc_mlir_types){0};
  draft->has_result_types = true;
  oc_mlir_result_types(in, &draft->types);
}

static bool accept_comma_before_type(oc_mlir *in) {
  oc_mlir ahead = *in;
  if (!oc_mlir_accept(&ahead, ",")) return false;
  char next = oc_mlir_peek(&ahead);
  if (next != '!' && !oc_mlir_starts_word(next)) return false;
  *in = ahead;
  return true;
}

/* After a colon: a signature, or a list of types, which a conversion ends with `to type`. */
static void read_types(oc_mlir *in, oc_mlir_draft *draft) {
  oc_mlir_types types = {0};
  bool is_signature = oc_mlir_peek(in) == '(';
  if (is_signature) {
    oc_mlir_signature(in, &types);
  } else {
    do oc_mlir_add_type(in, &types);
    while (accept_comma_before_type(in));
  }
  if (draft->has_result_types) return;
  draft->types = types;
  draft->has_result_types = is_signature;
  if (oc_mlir_accept_word(in, "to") || oc_mlir_accept_word(in, "into"))
    read_result_types(in, draft);
}

static const oc_mlir_clause *find_clause(const oc_mlir_form *form, const char *keyword,
                                         size_t skipped) {
  for (size_t i = 0; i < OC_MLIR_MAX_CLAUSES && form->clauses[i].keyword; i++) {
    if (strcmp(form->clauses[i].keyword, keyword) != 0) continue;
    if (skipped == 0) return &form->clauses[i];
    skipped--;
  }
  return NULL;
}

static const oc_mlir_clause *next_clause(const oc_mlir_draft *draft) {
  return find_clause(draft->op->form, "", draft->clauses_taken);
}

static void read_clause(oc_mlir *in, oc_mlir_op *op, const oc_mlir_clause *clause) {
  oc_mlir_add_attr(in, op, clause->attr, clause->read ? clause->read : oc_mlir_untyped_attr);
}

static void read_value_without_keyword(oc_mlir *in, oc_mlir_draft *draft) {
  const oc_mlir_clause *clause = next_clause(draft);
  if (clause) {
    draft->clauses_taken++;
    read_clause(in, draft->op, clause);
    return;
  }
  const char *name = oc_format(in->scratch, "unnamed%zu", ++draft->unnamed_count);
  const oc_attr *value = oc_mlir_add_attr(in, draft->op, name, oc_mlir_untyped_attr);
  /* `dense<1> : type` has taken the type, which is a constant's result too. */
  if (value->kind == OC_ATTR_TENSOR && !draft->types.count)
    *OC_PUSH(in->scratch, draft->types) = value->tensor;
}

/* What follows a keyword is no attribute if it has operands, as in `sizes = [%n, 4]`. */
static bool is_attribute(oc_mlir ahead) {
  char first = oc_mlir_peek(&ahead);
  if (first == '%' || first == '(') return false;
  if (first != '[' && first != '{') return true;
  const char *start = ahead.at;
  oc_mlir_skip_group(&ahead);
  for (const char *c = start + 1; c < ahead.at; c++)
    if (*c == '%' && is_one_of(c[-1], " [({")) return false;
  return true;
}

static bool is_only_syntax(const oc_mlir *in, const oc_mlir_form *form, const char *word) {
  if (strcmp(word, "attributes") == 0) return true;
  return form->words && strstr(form->words, oc_format(in->scratch, " %s ", word));
}

static void read_word(oc_mlir *in, oc_mlir_draft *draft) {
  oc_mlir_op *op = draft->op;
  oc_mlir ahead = *in;
  const char *word = oc_mlir_word(&ahead);
  bool has_equals = oc_mlir_accept(&ahead, "=");
  const oc_mlir_clause *clause = find_clause(op->form, word, 0);
  if (clause) {
    *in = ahead;
    read_clause(in, op, clause);
  } else if (has_equals && is_attribute(ahead)) {
    *in = ahead;
    oc_mlir_add_attr(in, op, word, oc_mlir_untyped_attr);
  } else if (is_only_syntax(in, op->form, word)) {
    *in = ahead;
  } else {
    read_value_without_keyword(in, draft);
  }
}

/* A dictionary starts with `name =` or `name,`, or is `{}` or `{name}` on one line. */
static bool is_dictionary(oc_mlir ahead) {
  size_t line = ahead.line;
  oc_mlir_expect(&ahead, "{");
  char first = oc_mlir_peek(&ahead);
  if (first == '"' || oc_mlir_starts_word(first)) oc_mlir_name(&ahead, "a name");
  char next = oc_mlir_peek(&ahead);
  return next == '=' || next == ',' || (next == '}' && ahead.line == line);
}

static void read_braces(oc_mlir *in, oc_mlir_draft *draft) {
  if (is_dictionary(*in))
    oc_mlir_add_dictionary(in, draft->op);
  else
    oc_mlir_add_region(in, draft->op, draft->entry);
}

static void read_punctuation(oc_mlir *in, oc_mlir_draft *draft) {
  char c = *in->at;
  if (c <= ' ' || c > '~') oc_mlir_unexpected(in, "the rest of the op");
  if (c == '(' || c == '[') draft->open_brackets++;
  if ((c == ')' || c == ']') && draft->open_brackets) draft->open_brackets--;
  draft->after_comma = c == ',';
  in->at++;
}

/* Brackets are punctuation, and braces a dictionary or a region, unless a clause reads them. */
static bool starts_attribute(const oc_mlir *in, const oc_mlir_draft *draft, char first) {
  if (oc_mlir_is_digit(first) || is_one_of(first, "\"@<#!")) return true;
  if (first == '-') return in->at + 1 < in->end && oc_mlir_is_digit(in->at[1]);
  const oc_mlir_clause *clause = next_clause(draft);
  return clause && clause->read && is_one_of(first, "[{");
}

static void read_piece(oc_mlir *in, oc_mlir_draft *draft) {
  const oc_mlir_form *form = draft->op->form;
  char first = oc_mlir_peek(in);
  draft->after_comma = false;
  if (form->read_piece && form->read_piece(in, draft)) return;
  if (first == '%') {
    read_value(in, draft);
  } else if (first == '^') {
    oc_mlir_word(in);
    draft->op->branches = true;
  } else if (oc_mlir_starts_word(first)) {
    read_word(in, draft);
  } else if (starts_attribute(in, draft, first)) {
    read_value_without_keyword(in, draft);
  } else if (first == '{') {
    read_braces(in, draft);
  } else if (oc_mlir_accept(in, ":")) {
    read_types(in, draft);
  } else if (oc_mlir_accept(in, "->")) {
    read_result_types(in, draft);
  } else {
    read_punctuation(in, draft);
  }
}

static const oc_tensor *implied_type(oc_mlir *in, const oc_mlir_draft *draft, size_t result) {
  const oc_mlir_op *op = draft->op;
  if (op->form->result_type) return op->form->result_type(in, draft, result);
  if (op->dialect->result_type) return op->dialect->result_type(in, draft, result);
  size_t count = draft->types.count;
  if (count == 0) return NULL;
  return draft->types.items[count == op->results.count ? result : count - 1];
}

void oc_mlir_short_form(oc_mlir *in, oc_mlir_op *op, oc_mlir_types *results) {
  const char *word = oc_mlir_name(in, "an op");
  const char *name = full_name(word);
  if (!name) oc_mlir_fail(in, op->at, "'%s' is no op of any dialect", word);
  oc_mlir_name_op(in, op, name);
  oc_mlir_draft draft = {.op = op};
  while (!has_ended(in, &draft)) read_piece(in, &draft);

  /* The arrow of an op that is like a function gives the results of its region. */
  bool is_like_function = op->regions.count && !op->results.count;
  if (draft.has_result_types && !is_like_function) {
    *results = draft.types;
    return;
  }
  for (size_t i = 0; i < op->results.count; i++) {
    const oc_tensor *type = implied_type(in, &draft, i);
    *OC_PUSH(in->scratch, *results) = type;
  }
}
