#include "read/protobuf/text_lexer.h"

#include <stdio.h>
#include <string.h>

oc_lexer oc_lexer_new(oc_guard *guard, oc_bytes_view text) {
  return (oc_lexer){guard, text.data, text.data, text.data + text.size, text.data};
}

_Noreturn void oc_lexer_fail(const oc_lexer *lexer, opcost_status status, const char *problem) {
  size_t line = 1;
  size_t column = 1;
  for (const uint8_t *at = lexer->start; at < lexer->token; at++) {
    bool continues_character = (*at & 0xC0) == 0x80; /* in UTF-8 */
    if (*at == '\n') {
      line++;
      column = 1;
    } else if (!continues_character) {
      column++;
    }
  }
  oc_fail(lexer->guard, status, "line %zu, column %zu: %s", line, column, problem);
}

_Noreturn void oc_lexer_expected(const oc_lexer *lexer, const char *what, const char *field) {
  enum { SHOWN = 24 };
  char problem[256];
  char got[SHOWN + 8] = "the end of the file";
  int length = 0;
  while (length < SHOWN && lexer->token + length < lexer->end && lexer->token[length] > ' ')
    length++;
  if (lexer->token < lexer->end)
    snprintf(got, sizeof got, "'%.*s'", length, (const char *)lexer->token);
  if (oc_starts_with((oc_bytes_view){lexer->token, (size_t)length}, "\xC2\xA0"))
    snprintf(got, sizeof got, "a no-break space");
  snprintf(problem, sizeof problem, "%s expected in '%s', got %s", what, field, got);
  oc_lexer_fail(lexer, OPCOST_ERROR_INPUT, problem);
}

static bool is_space(uint8_t byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

int oc_lexer_peek(oc_lexer *lexer) {
  const uint8_t *at = lexer->at;
  while (at < lexer->end) {
    if (is_space(*at))
      at++;
    else if (*at == '#')
      while (at < lexer->end && *at != '\n' && *at != '\r') at++;
    else
      break;
  }
  lexer->at = at;
  lexer->token = at;
  return at < lexer->end ? *at : -1;
}

bool oc_lexer_accept(oc_lexer *lexer, char mark) {
  bool found = oc_lexer_peek(lexer) == mark;
  if (found) lexer->at++;
  return found;
}

static bool is_word_byte(uint8_t byte) {
  if (byte >= 'a' && byte <= 'z') return true;
  if (byte >= 'A' && byte <= 'Z') return true;
  if (byte >= '0' && byte <= '9') return true;
  return byte == '_' || byte == '.' || byte == '-' || byte == '+';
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

static _Noreturn void invalid_escape(const oc_lexer *lexer) {
  oc_lexer_fail(lexer, OPCOST_ERROR_INPUT, "the string has an invalid escape");
}

/* UINT32_MAX if it is no hexadecimal digit. */
static uint32_t digit_value(uint8_t byte) {
  if (byte >= '0' && byte <= '9') return byte - '0';
  if (byte >= 'a' && byte <= 'f') return byte - 'a' + 10U;
  if (byte >= 'A' && byte <= 'F') return byte - 'A' + 10U;
  return UINT32_MAX;
}

/* Takes up to `most` digits, and fails if there is none. */
static uint32_t take_digits(oc_lexer *lexer, uint32_t base, int most) {
  uint32_t value = 0;
  int count = 0;
  for (; count < most && lexer->at < lexer->end; count++, lexer->at++) {
    uint32_t digit = digit_value(*lexer->at);
    if (digit >= base) break;
    value = value * base + digit;
  }
  if (!count) invalid_escape(lexer);
  return value;
}

/* After "\u" or "\U". A pair of surrogates is one character. */
static uint32_t take_code_point(oc_lexer *lexer, int digits) {
  enum { FIRST_HIGH = 0xD800, LAST_HIGH = 0xDBFF, TEN_BITS = 0x3FF, FIRST_PAIRED = 0x10000 };
  uint32_t high = take_digits(lexer, 16, digits);
  if (high < FIRST_HIGH || high > LAST_HIGH) return high;
  oc_bytes_view rest = {lexer->at, (size_t)(lexer->end - lexer->at)};
  if (!oc_starts_with(rest, "\\u")) return high;
  lexer->at += strlen("\\u");
  uint32_t low = take_digits(lexer, 16, 4);
  return FIRST_PAIRED + ((high & TEN_BITS) << 10 | (low & TEN_BITS));
}

static size_t utf8_size(uint32_t code) {
  if (code < 0x80) return 1;
  if (code < 0x800) return 2;
  if (code < 0x10000) return 3;
  return 4;
}

static size_t to_utf8(uint8_t out[4], uint32_t code) {
  static const uint8_t first_byte_by_size[] = {0, 0x00, 0xC0, 0xE0, 0xF0};
  size_t size = utf8_size(code);
  for (size_t i = size - 1; i > 0; i--) {
    out[i] = (uint8_t)(0x80 | (code & 0x3F));
    code >>= 6;
  }
  out[0] = (uint8_t)(first_byte_by_size[size] | code);
  return size;
}

/* After a backslash. Returns how many bytes it stands for. */
static size_t take_escape(uint8_t out[4], oc_lexer *lexer) {
  static const char letters[] = "abfnrtv\\?'\"";
  static const char meanings[] = "\a\b\f\n\r\t\v\\?'\"";
  uint8_t letter = *lexer->at;
  if (letter >= '0' && letter <= '7') {
    out[0] = (uint8_t)take_digits(lexer, 8, 3);
    return 1;
  }
  lexer->at++;
  if (letter == 'u') return to_utf8(out, take_code_point(lexer, 4));
  if (letter == 'U') return to_utf8(out, take_code_point(lexer, 8));
  if (letter == 'x' || letter == 'X') {
    out[0] = (uint8_t)take_digits(lexer, 16, 2);
    return 1;
  }
  const char *found = memchr(letters, letter, sizeof letters - 1);
  if (!found) invalid_escape(lexer);
  out[0] = (uint8_t)meanings[found - letters];
  return 1;
}

static void take_piece(oc_lexer *lexer, oc_wire_writer *out, size_t stop) {
  uint8_t quote = *lexer->at++;
  while (lexer->at < lexer->end && *lexer->at != quote && *lexer->at != '\n') {
    uint8_t bytes[4] = {*lexer->at++};
    size_t size = 1;
    if (bytes[0] == '\\' && lexer->at < lexer->end) size = take_escape(bytes, lexer);
    if (out->bytes.count < stop) oc_wire_put(out, bytes, size);
  }
  if (lexer->at == lexer->end || *lexer->at++ != quote)
    oc_lexer_fail(lexer, OPCOST_ERROR_INPUT, "the string is not closed");
}

bool oc_lexer_string(oc_lexer *lexer, oc_wire_writer *out, size_t most) {
  size_t stop = out->bytes.count + most;
  bool found = false;
  while (true) {
    int next = oc_lexer_peek(lexer);
    if (next != '"' && next != '\'') return found;
    take_piece(lexer, out, stop);
    found = true;
  }
}
