#include "read/measurements/columns.h"

#include "read/common/bytes.h"

#include <string.h>

const oc_time_unit oc_time_units[OC_TIME_UNITS] = {
    {"ns", "nanoseconds", 1},
    {"us", "microseconds", 1e3},
    {"ms", "milliseconds", 1e6},
    {"s", "seconds", 1e9},
};

/* What a column may time: a node or run, an op from a cold or warm cache, or a CUDA graph. */
static const char *const time_kinds[] = {"time", "cold", "warm", "graph"};

/* A title means one of these however it is split into words. "time_s" is left out, since "Times"
 * does not mean it. */
static const char *const known_names[] = {"name",     "time_ns",  "time_us", "time_ms", "cold_ns",
                                          "cold_us",  "cold_ms",  "warm_ns", "warm_us", "warm_ms",
                                          "graph_ns", "graph_us", "graph_ms"};

static const struct {
  const char *character;
  char ascii;
} stand_ins[] = {
    {"\u00A0", ' '}, /* no-break space */
    {"\u00B5", 'u'}, /* micro sign */
    {"\u03BC", 'u'}, /* Greek mu */
    {"\u039C", 'u'}, /* the same, as a spreadsheet capitalises it */
    {"\uFF08", '('}, /* the brackets of East Asian keyboards */
    {"\uFF09", ')'},
};

/* Takes a byte in lower case, or a character that stands for one. */
static char take_plain(const char **text) {
  for (size_t i = 0; i < OC_COUNT(stand_ins); i++) {
    const char *rest = oc_after_prefix(*text, stand_ins[i].character);
    if (!rest) continue;
    *text = rest;
    return stand_ins[i].ascii;
  }
  char byte = *(*text)++;
  if (byte >= 'A' && byte <= 'Z') return (char)(byte - 'A' + 'a');
  return byte;
}

static bool is_word_byte(char byte) {
  bool is_ascii = (unsigned char)byte < 0x80;
  return !is_ascii || (byte >= 'a' && byte <= 'z') || (byte >= '0' && byte <= '9');
}

static bool same_but_for_underscores(const char *a, const char *b) {
  for (;; a++, b++) {
    a += strspn(a, "_");
    b += strspn(b, "_");
    if (*a != *b) return false;
    if (!*a) return true;
  }
}

const char *oc_column_name(oc_arena *arena, const char *title) {
  char *name = OC_NEW(arena, char, strlen(title) + 1);
  size_t length = 0;
  bool word_ended = false;
  while (*title) {
    char byte = take_plain(&title);
    if (!is_word_byte(byte)) {
      word_ended = length > 0;
      continue;
    }
    if (word_ended) name[length++] = '_';
    name[length++] = byte;
    word_ended = false;
  }
  for (size_t i = 0; i < OC_COUNT(known_names); i++)
    if (same_but_for_underscores(name, known_names[i])) return known_names[i];
  return name;
}

static bool is_time_unit(const char *symbol) {
  for (size_t i = 0; i < OC_TIME_UNITS; i++)
    if (strcmp(symbol, oc_time_units[i].symbol) == 0) return true;
  return false;
}

bool oc_is_time_column(const char *name) {
  for (size_t i = 0; i < OC_COUNT(time_kinds); i++) {
    const char *rest = oc_after_prefix(name, time_kinds[i]);
    if (rest && *rest == '_') return is_time_unit(rest + 1);
  }
  return false;
}
