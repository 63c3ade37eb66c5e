#include "read/measurements/csv_number.h"

#include "read/common/encoding.h"

#include <math.h>
#include <string.h>

enum { GROUP_DIGITS = 3, LONGEST_NUMBER = 64 };

static const char digits[] = "0123456789";

/* The length of the thousands separator that `text` starts with, or 0. */
static size_t separator_length(const char *text, char mark) {
  static const char *const separators[] = {".", ",", " ", "'", "\u00A0", "\u202F", "\u2019"};
  if (*text == mark) return 0;
  for (size_t i = 0; i < OC_COUNT(separators); i++)
    if (oc_has_prefix(text, separators[i])) return strlen(separators[i]);
  return 0;
}

/* A cell on its way to the form that strtod() takes. */
typedef struct rewriting {
  const char *rest;
  char plain[LONGEST_NUMBER];
  size_t length;
} rewriting;

static void copy_bytes(rewriting *number, size_t count) {
  memcpy(number->plain + number->length, number->rest, count);
  number->length += count;
  number->rest += count;
}

/* Copies the digits before the decimal mark. False if their groups are not of thousands. */
static bool copy_whole_part(rewriting *number, char mark) {
  size_t leading = strspn(number->rest, digits);
  bool may_have_groups = leading > 0 && leading <= GROUP_DIGITS && *number->rest != '0';
  copy_bytes(number, leading);
  if (!may_have_groups) return true;
  for (size_t skipped; (skipped = separator_length(number->rest, mark));) {
    number->rest += skipped;
    if (strspn(number->rest, digits) != GROUP_DIGITS) return false;
    copy_bytes(number, GROUP_DIGITS);
  }
  return true;
}

bool oc_parse_cell_number(double *out, oc_guard *guard, const char *cell, char mark) {
  if (strlen(cell) >= LONGEST_NUMBER) return false;
  rewriting number = {.rest = cell};
  if (*number.rest == '-' || *number.rest == '+') copy_bytes(&number, 1);
  if (!copy_whole_part(&number, mark)) return false;
  if (*number.rest == mark) {
    number.plain[number.length++] = '.';
    number.rest++;
  }
  copy_bytes(&number, strspn(number.rest, "0123456789eE+-"));
  if (*number.rest) return false;
  return oc_parse_real(out, guard, number.plain) && isfinite(*out);
}
