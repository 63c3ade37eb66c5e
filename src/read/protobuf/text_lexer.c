#include "read/protobuf/text_lexer.h"

#include <stdio.h>
#include <string.h>

oc_lexer oc_lexer_new(oc_guard *guard, oc_bytes_view text) {
  return (oc_lexer){guard, text.data, text.data, text.data + text.size, text.data};
}

_Noreturn void oc_lexer_fail(const oc_lexer *lexer, opcost_status status, const char *problem) {
  size_t line = 1, column = 1;
  for (const uint8_t *at = lexer->start; at < lexer->token; at++) {
    line += *at == '\n';
    column = *at == '\n' ? 1 : column + ((*at & 0xC0) != 0x80);
  }
  oc_fail(lexer->guard, status, "line %zu, column %zu: %s", line, column, problem);
}

_Noreturn void oc_lexer_expected(const oc_lexer *lexer, const char *what, const char *field) {
  enum { SHOWN = 24 };
  char problem[256], got[SHOWN + 8] = "the end of the file";
  int length = 0;
  while (length < SHOWN && lexer->token + length < lexer->end && lexer->token[length] > ' ')
    length++;
  if (lexer->token < lexer->end)
    snprintf(got, sizeof got, "'%.*s'", length, (const char *)lexer->token);
  snprintf(problem, sizeof problem, "%s expected in '%s', got %s", what, field, got);
  oc_lexer_fail(lexer, OPCOST_ERROR_INPUT, problem);
}

int oc_lexer_peek(oc_lexer *lexer) {
  const uint8_t *at = lexer->at;
  for (bool comment = false; at < lexer->end; at++) {
    comment = *at == '#' || (comment && *at != '\n' && *at != '\r');
    if (!comment && *at != ' ' && (*at < '\t' || *at > '\r')) break;
  }
  lexer->token = lexer->at = at;
  return at < lexer->end ? *at : -1;
}

bool oc_lexer_accept(oc_lexer *lexer, char mark) {
  bool found = oc_lexer_peek(lexer) == mark;
  lexer->at += found;
  return found;
}

static bool is_word_byte(uint8_t byte) {
  return (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') ||
         byte == '_' || byte == '.' || byte == '-' || byte == '+';
}

oc_word oc_lexer_word(oc_lexer *lexer) {
  oc_word word = {""};
  size_t length = 0;
  if (oc_lexer_peek(lexer) == '-') { /* a sign is a token of its own */
    word.text[length++] = (char)*lexer->at++;
    oc_lexer_peek(lexer);
  }
  for (; lexer->at < lexer->end && is_word_byte(*lexer->at); lexer->at++)
    if (length + 1 < sizeof word.text) word.text[length++] = (char)*lexer->at;
  return word;
}

/* Takes up to `most` digits, and fails if there is none. */
static uint32_t take_digits(oc_lexer *lexer, uint32_t base, int most) {
  uint32_t value = 0;
  int count = 0;
  for (; count < most && lexer->at < lexer->end; count++, lexer->at++) {
    uint32_t byte = *lexer->at, letter = (byte | 0x20) - 'a';
    uint32_t digit = byte - '0' < 10 ? byte - '0' : letter < 6 ? letter + 10 : base;
    if (digit >= base) break;
    value = value * base + digit;
  }
  if (!count) oc_lexer_fail(lexer, OPCOST_ERROR_INPUT, "the string has an invalid escape");
  return value;
}

/* After "\u" or "\U". A pair of surrogates is one character. */
static uint32_t take_code_point(oc_lexer *lexer, int digits) {
  uint32_t code = take_digits(lexer, 16, digits);
  if (code >> 10 != 0xD800 >> 10 || lexer->end - lexer->at < 2 || memcmp(lexer->at, "\\u", 2) != 0)
    return code;
  lexer->at += 2;
  return 0x10000 + ((code & 0x3FF) << 10 | (take_digits(lexer, 16, 4) & 0x3FF));
}

static size_t to_utf8(uint8_t out[4], uint32_t code) {
  size_t size = 1 + (size_t)(code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
  for (size_t i = size - 1; i > 0; i--, code >>= 6) out[i] = (uint8_t)(0x80 | (code & 0x3F));
  out[0] = (uint8_t)(size == 1 ? code : 0xFF00 >> size | code);
  return size;
}

/* After a backslash. Returns how many bytes it stands for. */
static size_t take_escape(uint8_t out[4], oc_lexer *lexer) {
  static const char letters[] = "abfnrtv\\?'\"", meanings[] = "\a\b\f\n\r\t\v\\?'\"";
  uint8_t letter = *lexer->at;
  if (letter >= '0' && letter <= '7') {
    out[0] = (uint8_t)take_digits(lexer, 8, 3);
    return 1;
  }
  lexer->at++;
  if (letter == 'u' || letter == 'U')
    return to_utf8(out, take_code_point(lexer, letter == 'u' ? 4 : 8));
  const char *simple = memchr(letters, letter, sizeof letters - 1);
  out[0] = simple ? (uint8_t)meanings[simple - letters]
                  : (uint8_t)take_digits(lexer, 16, (letter | 0x20) == 'x' ? 2 : 0);
  return 1;
}

static void take_piece(oc_lexer *lexer, oc_wire_writer *out, size_t stop) {
  uint8_t quote = *lexer->at++;
  while (lexer->at < lexer->end && *lexer->at != quote && *lexer->at != '\n') {
    uint8_t bytes[4] = {*lexer->at++};
    size_t size = bytes[0] == '\\' && lexer->at < lexer->end ? take_escape(bytes, lexer) : 1;
    if (out->bytes.count < stop) oc_wire_put(out, bytes, size);
  }
  if (lexer->at == lexer->end || *lexer->at++ != quote)
    oc_lexer_fail(lexer, OPCOST_ERROR_INPUT, "the string is not closed");
}

bool oc_lexer_string(oc_lexer *lexer, oc_wire_writer *out, size_t most) {
  size_t stop = out->bytes.count + most;
  bool found = false;
  for (int next; (next = oc_lexer_peek(lexer)) == '"' || next == '\''; found = true)
    take_piece(lexer, out, stop);
  return found;
}
