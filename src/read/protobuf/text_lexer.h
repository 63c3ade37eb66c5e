/* The tokens of protobuf's text format. Each function first skips white space and comments. */
#ifndef OC_TEXT_LEXER_H
#define OC_TEXT_LEXER_H

#include "read/common/bytes.h"
#include "read/protobuf/wire.h"

typedef struct oc_lexer {
  oc_guard *guard;
  const uint8_t *start, *at, *end;
  const uint8_t *token; /* where the latest token began, for messages */
} oc_lexer;

/* A name or a number, cut to fit. */
typedef struct oc_word {
  char text[96];
} oc_word;

oc_lexer oc_lexer_new(oc_guard *guard, oc_bytes_view text);

/* The next byte, not taken; -1 at the end. */
int oc_lexer_peek(oc_lexer *lexer);
bool oc_lexer_accept(oc_lexer *lexer, char mark);
/* Empty if something else comes next. */
oc_word oc_lexer_word(oc_lexer *lexer);
/* One or more quoted pieces. Writes at most `most` of their bytes. False if none comes next. */
bool oc_lexer_string(oc_lexer *lexer, oc_wire_writer *out, size_t most);

/* Each names the line and column of the latest token. */
_Noreturn void oc_lexer_fail(const oc_lexer *lexer, opcost_status status, const char *problem);
_Noreturn void oc_lexer_expected(const oc_lexer *lexer, const char *what, const char *field);

#endif
