#include "read/common/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static bool is_text_byte(uint8_t byte) { return byte >= ' ' || (byte >= '\t' && byte <= '\r'); }

size_t oc_text_length(oc_bytes_view bytes) {
  size_t length = 0;
  while (length < bytes.size && is_text_byte(bytes.data[length])) length++;
  return length;
}

bool oc_looks_like_text(oc_bytes_view bytes) {
  enum { SAMPLE_BYTES = 4096 };
  oc_bytes_view sample = oc_first(bytes, SAMPLE_BYTES);
  return oc_text_length(sample) == sample.size;
}

size_t oc_line_after(oc_bytes_view text) {
  size_t line = 1;
  for (size_t i = 0; i < text.size; i++) line += text.data[i] == '\n';
  return line;
}

/* With no mark, UTF-16 shows as ASCII with a zero in every other byte, from `first_zero` on. */
static bool alternates(oc_bytes_view bytes, size_t first_zero) {
  enum { SAMPLE_BYTES = 8 };
  if (bytes.size < SAMPLE_BYTES) return false;
  for (size_t i = 0; i < SAMPLE_BYTES; i += 2) {
    const uint8_t *pair = bytes.data + i;
    if (pair[first_zero] != 0 || !is_text_byte(pair[1 - first_zero])) return false;
  }
  return true;
}

static oc_bytes_view from_utf16(oc_arena *arena, oc_bytes_view bytes, const char *encoding) {
  size_t capacity = bytes.size / 2 * 3; /* two bytes become at most three */
  char *text = OC_NEW(arena, char, capacity);
  char *in = (char *)bytes.data;
  size_t in_left = bytes.size;
  char *out = text;
  size_t out_left = capacity;
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter != -1) {
    iconv(converter, &in, &in_left, &out, &out_left);
    iconv_close(converter);
  }
  if (in_left)
    oc_fail(arena->guard, OPCOST_ERROR_INPUT,
            "UTF-16 text that cannot be read past byte %zu; save it as UTF-8",
            bytes.size - in_left);
  return (oc_bytes_view){(const uint8_t *)text, capacity - out_left};
}

/* Its name for iconv, or NULL if the bytes are not UTF-16. */
static const char *utf16_encoding(oc_bytes_view bytes) {
  if (oc_starts_with(bytes, "\xFF\xFE") || alternates(bytes, 1)) return "UTF-16LE";
  if (oc_starts_with(bytes, "\xFE\xFF") || alternates(bytes, 0)) return "UTF-16BE";
  return NULL;
}

bool oc_looks_like_utf16(oc_bytes_view bytes) { return utf16_encoding(bytes) != NULL; }

static bool is_lone_return(oc_bytes_view text, size_t at) {
  return text.data[at] == '\r' && (at + 1 == text.size || text.data[at + 1] != '\n');
}

static bool first_line_ends_in_return(oc_bytes_view text) {
  if (!text.size) return false;
  const uint8_t *feed = memchr(text.data, '\n', text.size);
  const uint8_t *first = memchr(text.data, '\r', feed ? (size_t)(feed - text.data) : text.size);
  return first && is_lone_return(text, (size_t)(first - text.data));
}

/* The readers end a line, and so a comment, only at a line feed. */
static oc_bytes_view with_line_feeds(oc_arena *arena, oc_bytes_view text) {
  if (!first_line_ends_in_return(text)) return text;
  uint8_t *copy = oc_copy(arena, text.data, text.size, 1);
  for (size_t i = 0; i < text.size; i++)
    if (is_lone_return(text, i)) copy[i] = '\n';
  return (oc_bytes_view){copy, text.size};
}

oc_bytes_view oc_plain_text(oc_arena *arena, oc_bytes_view bytes) {
  static const char utf32_mark[] = {'\xFF', '\xFE', 0, 0}; /* it starts like that of UTF-16 */
  if (bytes.size >= sizeof utf32_mark && memcmp(bytes.data, utf32_mark, sizeof utf32_mark) == 0)
    oc_fail(arena->guard, OPCOST_ERROR_INPUT, "it is UTF-32; save it as UTF-8");
  const char *encoding = utf16_encoding(bytes);
  if (encoding) bytes = from_utf16(arena, bytes, encoding);
  if (oc_starts_with(bytes, "\xEF\xBB\xBF")) bytes = oc_after(bytes, 3);
  return with_line_feeds(arena, bytes);
}

/* What follows the valid UTF-8 at the start of the bytes. */
static oc_bytes_view after_utf8(oc_guard *guard, oc_bytes_view bytes) {
  enum { LAST_ASCII = 0x7F };
  while (bytes.size && *bytes.data <= LAST_ASCII) bytes = oc_after(bytes, 1);
  if (!bytes.size) return bytes;
  iconv_t converter = iconv_open("UTF-8", "UTF-8");
  if ((intptr_t)converter == -1) oc_fail(guard, OPCOST_ERROR_MEMORY, "out of memory");
  char *in = (char *)bytes.data;
  size_t in_left = bytes.size;
  do {
    char discarded[4096];
    char *out = discarded;
    size_t out_left = sizeof discarded;
    iconv(converter, &in, &in_left, &out, &out_left);
  } while (in_left && errno == E2BIG);
  iconv_close(converter);
  return (oc_bytes_view){(const uint8_t *)in, in_left};
}

void oc_check_utf8(oc_guard *guard, oc_bytes_view text, oc_bytes_view part) {
  oc_bytes_view invalid = after_utf8(guard, part);
  if (!invalid.size) return;
  size_t line = oc_line_after(oc_first(text, (size_t)(invalid.data - text.data)));
  oc_fail(guard, OPCOST_ERROR_INPUT, "line %zu: " OC_NOT_UTF8, line);
}

double oc_strtod(oc_guard *guard, const char *string, char **end) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) oc_fail(guard, OPCOST_ERROR_MEMORY, "out of memory");
  double real = strtod_l(string, end, plain);
  freelocale(plain);
  return real;
}

bool oc_parse_real(double *out, oc_guard *guard, const char *string) {
  char *end = NULL;
  *out = oc_strtod(guard, string, &end);
  return end != string && !*end;
}
