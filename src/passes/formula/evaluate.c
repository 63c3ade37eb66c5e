/* A recursive descent that computes as it goes, with Python's precedence. */
#include "passes/formula/evaluate.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "passes/formula/functions.h"

enum { DEEPEST = 256 /* brackets, signs and powers within each other */ };

#define DIGITS "0123456789"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_." DIGITS

enum { COMPARISON, OR, AND, SHIFT, SUM, PRODUCT, POWER };

typedef struct binary_operator {
  const char *token;
  int precedence;
} binary_operator;

/* A token comes before any that it starts with. */
static const binary_operator operators[] = {
    {"**", POWER},      {"*", PRODUCT},     {"//", PRODUCT},    {"/", PRODUCT},
    {"%", PRODUCT},     {"+", SUM},         {"-", SUM},         {"<<", SHIFT},
    {">>", SHIFT},      {"&", AND},         {"^", POWER},       {"|", OR},
    {"==", COMPARISON}, {"!=", COMPARISON}, {"<=", COMPARISON}, {">=", COMPARISON},
    {"<", COMPARISON},  {">", COMPARISON},
};

static const struct constant {
  const char *name;
  double value;
} constants[] = {{"True", 1},  {"true", 1},      {"False", 0},
                 {"false", 0}, {"oo", INFINITY}, {"int_oo", INFINITY}};

typedef struct parser {
  const char *at;
  const oc_map *sizes;
  int depth;
  bool failed;
} parser;

static oc_number expression(parser *p, int least_precedence);

static oc_number fail(parser *p) {
  p->failed = true;
  p->at = "";
  return oc_number_unknown();
}

static bool is_next(parser *p, const char *token) {
  while (*p->at == ' ') p->at++;
  return *p->at == *token && strncmp(p->at, token, strlen(token)) == 0;
}

static bool accept(parser *p, const char *token) {
  if (!is_next(p, token)) return false;
  p->at += strlen(token);
  return true;
}

static oc_number closed_by(parser *p, const char *token, oc_number value) {
  return accept(p, token) ? value : fail(p);
}

static const oc_formula_function *builtin(const char *name) {
  return oc_formula_function_named(name, strlen(name));
}

static bool is_word(oc_formula_word word, const char *text) {
  return strlen(text) == word.length && memcmp(text, word.start, word.length) == 0;
}

static const struct constant *constant_named(oc_formula_word word) {
  for (size_t i = 0; i < OC_COUNT(constants); i++)
    if (is_word(word, constants[i].name)) return &constants[i];
  return NULL;
}

/* Keyword arguments come last and only describe, as in Symbol('s0', integer=True). */
static bool has_another_argument(parser *p) {
  if (!accept(p, ",")) return false;
  const char *after = p->at + strspn(p->at, " " NAME_LETTERS);
  bool is_keyword = after[0] == '=' && after[1] != '=';
  if (is_keyword) p->at += strcspn(p->at, ")");
  return !is_keyword;
}

static oc_number next_argument(parser *p) {
  return has_another_argument(p) ? expression(p, COMPARISON) : fail(p);
}

static oc_number apply_to_arguments(parser *p, const oc_formula_function *function) {
  oc_number first = expression(p, COMPARISON);
  if (function->unary) return function->unary(first);
  if (function->of_real) return oc_number_real(function->of_real(first.real));
  if (function->folded) {
    while (has_another_argument(p)) first = function->folded(first, expression(p, COMPARISON));
    return first;
  }
  oc_number second = next_argument(p);
  if (function->binary) return function->binary(first, second);
  return function->ternary(first, second, next_argument(p));
}

/* After the opening bracket. */
static oc_number call(parser *p, oc_formula_word name) {
  const oc_formula_function *function = oc_formula_function_named(name.start, name.length);
  if (!function) return fail(p);
  oc_number value = apply_to_arguments(p, function);
  if (has_another_argument(p)) return fail(p);
  return closed_by(p, ")", value);
}

/* After the opening bracket. A pair is a piece of a Piecewise: (value, condition). */
static oc_number bracketed(parser *p) {
  oc_number value = expression(p, COMPARISON);
  if (accept(p, ",")) value = builtin("ExprCondPair")->binary(value, expression(p, COMPARISON));
  return closed_by(p, ")", value);
}

/* The engine runs in the C locale, so strtod() takes a decimal point. */
static oc_number numeral(parser *p, oc_formula_word word) {
  char *end = NULL;
  errno = 0;
  bool is_whole = strspn(word.start, DIGITS) == word.length;
  oc_number value = is_whole ? oc_number_whole(strtoll(word.start, &end, 10))
                             : oc_number_real(strtod(word.start, &end));
  p->at = end;
  return errno ? oc_number_unknown() : value;
}

static oc_number name_or_numeral(parser *p) {
  oc_formula_word word = {p->at, strspn(p->at, NAME_LETTERS)};
  if (!word.length) return fail(p);
  p->at += word.length;
  if (accept(p, "(")) return call(p, word);

  bool may_be_dim = strspn(word.start, DIGITS) < word.length;
  const oc_entry *dim = may_be_dim ? oc_map_find(p->sizes, word.start, word.length) : NULL;
  if (dim) return oc_number_whole(dim->number);
  if (isdigit((unsigned char)*word.start)) return numeral(p, word);
  const struct constant *constant = constant_named(word);
  if (!constant) return oc_number_unknown();
  if (isinf(constant->value)) return oc_number_real(constant->value);
  return oc_number_whole((int64_t)constant->value);
}

static oc_number operand(parser *p) {
  if (accept(p, "-")) return oc_number_negate(expression(p, POWER));
  if (accept(p, "+")) return expression(p, POWER);
  if (accept(p, "~")) return builtin("~")->unary(expression(p, POWER));
  if (accept(p, "(")) return bracketed(p);
  if (accept(p, "'")) return closed_by(p, "'", expression(p, COMPARISON));
  return name_or_numeral(p);
}

static const binary_operator *next_operator(parser *p) {
  for (size_t i = 0; i < OC_COUNT(operators); i++)
    if (is_next(p, operators[i].token)) return &operators[i];
  return NULL;
}

static oc_number expression(parser *p, int least_precedence) {
  if (p->depth == DEEPEST) return fail(p);
  p->depth++;
  oc_number value = operand(p);
  const binary_operator *next = NULL;
  while ((next = next_operator(p)) && next->precedence >= least_precedence) {
    p->at += strlen(next->token);
    bool groups_from_left = next->precedence != POWER;
    oc_number right = expression(p, next->precedence + groups_from_left);
    value = builtin(next->token)->binary(value, right);
  }
  p->depth--;
  return value;
}

oc_number oc_evaluate_formula(const char *text, const oc_map *sizes) {
  parser p = {.at = text, .sizes = sizes};
  oc_number value = expression(&p, COMPARISON);
  if (p.failed || *p.at || !oc_number_is_known(value)) return oc_number_unknown();
  return value;
}

bool oc_is_formula(const char *text) {
  parser p = {.at = text, .sizes = &(oc_map){0}};
  expression(&p, COMPARISON);
  return !p.failed && !*p.at;
}

bool oc_evaluate_dim(int64_t *out, const char *text, const oc_map *sizes) {
  oc_number value = oc_evaluate_formula(text, sizes);
  oc_number whole = oc_number_floor(value);
  bool is_size = oc_number_compare(value, whole).real == 0 && whole.numerator >= 0;
  if (is_size) *out = whole.numerator;
  return is_size;
}

bool oc_next_dim_name(oc_formula_word *out, const char **at) {
  while (true) {
    *at += strcspn(*at, NAME_LETTERS);
    *out = (oc_formula_word){*at, strspn(*at, NAME_LETTERS)};
    if (!out->length) return false;
    *at += out->length;
    bool is_function_or_keyword = **at == '(' || (**at == '=' && (*at)[1] != '=');
    bool is_number = isdigit((unsigned char)*out->start) || constant_named(*out);
    if (!is_function_or_keyword && !is_number) return true;
  }
}

bool oc_formula_has_dim(const char *text, const char *name) {
  oc_formula_word word;
  while (oc_next_dim_name(&word, &text))
    if (is_word(word, name)) return true;
  return false;
}
