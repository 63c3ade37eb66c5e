/* The characters of MLIR: words, strings, numbers and brackets. Each function first passes over
 * white space and comments. */
#ifndef OC_MLIR_TEXT_H
#define OC_MLIR_TEXT_H

#include "read/mlir/parser.h"

static inline bool oc_mlir_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool oc_mlir_starts_number(char c) { return oc_mlir_is_digit(c) || c == '-'; }
bool oc_mlir_starts_word(char c);

/* The next character, not taken; NUL at the end. */
char oc_mlir_peek(oc_mlir *in);
bool oc_mlir_accept(oc_mlir *in, const char *punctuation);
bool oc_mlir_accept_word(oc_mlir *in, const char *word);
void oc_mlir_expect(oc_mlir *in, const char *punctuation);
void oc_mlir_expect_word(oc_mlir *in, const char *word);
/* The very next character is `c`, with no space before it. */
bool oc_mlir_touches(const oc_mlir *in, char c);
/* Only spaces lie between the start of the line and the next character. */
bool oc_mlir_starts_line(oc_mlir *in);
/* An identifier with its sigil (one of % ^ # !), if it has one; "" if none is next. */
const char *oc_mlir_word(oc_mlir *in);
/* A string with its escapes undone. `length` may be NULL. */
const char *oc_mlir_string(oc_mlir *in, size_t *length);
/* A word or a string; fails, saying `what` was expected, if there is neither. */
const char *oc_mlir_name(oc_mlir *in, const char *what);
/* `hexadecimal` tells a float's bit pattern from an integer, and may be NULL. */
oc_element oc_mlir_number(oc_mlir *in, bool *hexadecimal);
/* A number that must be whole. */
int64_t oc_mlir_integer(oc_mlir *in);
/* From an opening bracket of any kind to past its partner. */
void oc_mlir_skip_group(oc_mlir *in);
/* Walks a list after its opening bracket: for (size_t i = 0; oc_mlir_more(in, i, "]"); i++). */
bool oc_mlir_more(oc_mlir *in, size_t index, const char *closing);
/* Goes one level deeper, or fails; the caller takes `depth` back. */
void oc_mlir_nest(oc_mlir *in);
_Noreturn void oc_mlir_fail(const oc_mlir *in, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
_Noreturn void oc_mlir_unexpected(oc_mlir *in, const char *expected);

#endif
