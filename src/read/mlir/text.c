#include "read/mlir/text.h"

#include "read/common/encoding.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 100 };

void oc_mlir_fail(const oc_mlir *in, const char *at, const char *format, ...) {
  char text[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  size_t line = 1;
  const char *line_start = in->start;
  for (const char *c = in->start; c < at; c++) {
    if (*c != '\n') continue;
    line++;
    line_start = c + 1;
  }
  opcost_status status = in->depth > MAX_NESTING ? OPCOST_ERROR_LIMIT : OPCOST_ERROR_INPUT;
  oc_fail(in->scratch->guard, status, "line %zu, column %td: %s", line, at - line_start + 1, text);
}

static bool is_visible(char c) { return c > ' ' && c <= '~'; }

void oc_mlir_unexpected(oc_mlir *in, const char *expected) {
  enum { SHOWN = 20 };
  oc_mlir_peek(in);
  int length = 0;
  while (length < SHOWN && in->at + length < in->end && is_visible(in->at[length])) length++;
  if (length) oc_mlir_fail(in, in->at, "%s expected, got '%.*s'", expected, length, in->at);
  oc_mlir_fail(in, in->at, "%s expected, got %s", expected,
               in->at == in->end ? "the end of the file" : "a byte that is not ASCII text");
}

void oc_mlir_nest(oc_mlir *in) {
  if (++in->depth > MAX_NESTING)
    oc_mlir_fail(in, in->at, "brackets nest past the limit of %d", MAX_NESTING);
}

static bool starts_with(const oc_mlir *in, const char *text) {
  size_t length = strlen(text);
  return (size_t)(in->end - in->at) >= length && memcmp(in->at, text, length) == 0;
}

char oc_mlir_peek(oc_mlir *in) {
  while (in->at < in->end) {
    char c = *in->at;
    if (c == '/' && starts_with(in, "//")) {
      const char *line_end = memchr(in->at, '\n', (size_t)(in->end - in->at));
      in->at = line_end ? line_end : in->end;
    } else if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
      in->line += c == '\n';
      in->at++;
    } else {
      return c;
    }
  }
  return '\0';
}

bool oc_mlir_touches(const oc_mlir *in, char c) { return in->at < in->end && *in->at == c; }

bool oc_mlir_starts_line(oc_mlir *in) {
  oc_mlir_peek(in);
  const char *c = in->at;
  while (c > in->start && (c[-1] == ' ' || c[-1] == '\t')) c--;
  return c == in->start || c[-1] == '\n';
}

bool oc_mlir_accept(oc_mlir *in, const char *punctuation) {
  if (oc_mlir_peek(in) != *punctuation || !starts_with(in, punctuation)) return false;
  in->at += strlen(punctuation);
  return true;
}

void oc_mlir_expect(oc_mlir *in, const char *punctuation) {
  if (!oc_mlir_accept(in, punctuation))
    oc_mlir_unexpected(in, oc_format(in->scratch, "'%s'", punctuation));
}

bool oc_mlir_more(oc_mlir *in, size_t index, const char *closing) {
  if (oc_mlir_accept(in, closing)) return false;
  if (index && !oc_mlir_accept(in, ","))
    oc_mlir_unexpected(in, oc_format(in->scratch, "',' or '%s'", closing));
  return true;
}

bool oc_mlir_starts_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool is_in_word(char c) {
  return oc_mlir_starts_word(c) || oc_mlir_is_digit(c) || c == '.' || c == '$';
}

static size_t word_length(oc_mlir *in) {
  char first = oc_mlir_peek(in);
  bool local = first == '%' || first == '^'; /* only these names may hold a dash */
  if (!local && first != '#' && first != '!' && !oc_mlir_starts_word(first)) return 0;
  const char *c = in->at + 1;
  while (c < in->end && (is_in_word(*c) || (local && *c == '-'))) c++;
  return (size_t)(c - in->at);
}

const char *oc_mlir_word(oc_mlir *in) {
  size_t length = word_length(in);
  in->at += length;
  return oc_copy_text(in->scratch, in->at - length, length);
}

bool oc_mlir_accept_word(oc_mlir *in, const char *word) {
  return oc_mlir_peek(in) == *word && word_length(in) == strlen(word) && oc_mlir_accept(in, word);
}

void oc_mlir_expect_word(oc_mlir *in, const char *word) {
  if (!oc_mlir_accept_word(in, word)) oc_mlir_unexpected(in, oc_format(in->scratch, "'%s'", word));
}

/* A constant can be a string of many megabytes, so this goes from quote to quote. */
static const char *closing_quote(const oc_mlir *in) {
  for (const char *c = in->at + 1; (c = memchr(c, '"', (size_t)(in->end - c))); c++) {
    const char *escapes = c;
    while (escapes[-1] == '\\') escapes--;
    if ((c - escapes) % 2) continue;
    if (memchr(in->at, '\n', (size_t)(c - in->at))) break;
    return c;
  }
  oc_mlir_fail(in, in->at, "this string does not end on its line");
}

/* `*c` is just past a backslash, and is moved past the escape. */
static char unescape(const oc_mlir *in, const char **c) {
  char first = *(*c)++;
  if (first == '"' || first == '\\') return first;
  if (first == 'n') return '\n';
  if (first == 't') return '\t';
  char digits[] = {first, *(*c)++, '\0'};
  if (strspn(digits, "0123456789abcdefABCDEF") != 2) oc_mlir_fail(in, *c - 3, "unknown escape");
  return (char)strtol(digits, NULL, 16);
}

const char *oc_mlir_string(oc_mlir *in, size_t *length) {
  if (oc_mlir_peek(in) != '"') oc_mlir_unexpected(in, "a string");
  const char *end = closing_quote(in);
  char *text = OC_NEW(in->scratch, char, (size_t)(end - in->at));
  char *out = text;
  for (const char *c = in->at + 1; c < end; out++) {
    *out = *c++;
    if (*out == '\\') *out = unescape(in, &c);
  }
  in->at = end + 1;
  if (length) *length = (size_t)(out - text);
  return text;
}

const char *oc_mlir_name(oc_mlir *in, const char *what) {
  if (oc_mlir_peek(in) == '"') return oc_mlir_string(in, NULL);
  if (!oc_mlir_starts_word(oc_mlir_peek(in))) oc_mlir_unexpected(in, what);
  return oc_mlir_word(in);
}

oc_element oc_mlir_number(oc_mlir *in, bool *hexadecimal) {
  char text[128] = "";
  char *end = NULL;
  oc_mlir_peek(in);
  for (size_t i = 0; i + 1 < sizeof text && in->at + i < in->end; i++) {
    if (!is_in_word(in->at[i]) && in->at[i] != '-' && in->at[i] != '+') break;
    text[i] = in->at[i];
  }
  const char *digits = text + (*text == '-');
  if (!oc_mlir_is_digit(*digits)) oc_mlir_unexpected(in, "a number");
  bool base16 = digits[0] == '0' && digits[1] == 'x';
  errno = 0;
  oc_element number = oc_integer_element((int64_t)strtoull(text, &end, base16 ? 16 : 10));
  if (*end == '.')
    number = oc_real_element(oc_strtod(in->scratch->guard, text, &end));
  else if (errno)
    oc_mlir_fail(in, in->at, "this integer does not fit 64 bits");
  in->at += end - text;
  if (hexadecimal) *hexadecimal = base16;
  return number;
}

int64_t oc_mlir_integer(oc_mlir *in) {
  oc_mlir_peek(in);
  const char *start = in->at;
  oc_element number = oc_mlir_number(in, NULL);
  if (number.kind != OC_INTEGER) oc_mlir_fail(in, start, "a whole number expected");
  return number.integer;
}

static char partner_of(oc_mlir *in, char opening) {
  switch (opening) {
  case '(': return ')';
  case '<': return '>';
  case '[': return ']';
  case '{': return '}';
  default: oc_mlir_unexpected(in, "an opening bracket");
  }
}

/* An arrow, or a comparison in an affine set, is no bracket. */
static bool accept_operator(oc_mlir *in) {
  return oc_mlir_accept(in, "->") || oc_mlir_accept(in, ">=") || oc_mlir_accept(in, "<=");
}

void oc_mlir_skip_group(oc_mlir *in) {
  char opening = oc_mlir_peek(in);
  char closing = partner_of(in, opening);
  const char *start = in->at++;
  for (size_t open = 1; open;) {
    char c = oc_mlir_peek(in);
    if (in->at == in->end) oc_mlir_fail(in, start, "this '%c' is never closed", opening);
    if (c == '"') {
      in->at = closing_quote(in) + 1;
    } else if (!accept_operator(in)) {
      open += c == opening;
      open -= c == closing;
      in->at++;
    }
  }
}
