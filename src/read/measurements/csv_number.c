#include "read/measurements/csv_number.h"

#include "read/common/encoding.h"

#include <math.h>
#include <string.h>

enum { GROUP = 3, LONGEST_NUMBER = 64 };

static const char digits[] = "0123456789";

/* The length of the thousands separator that `text` starts with, or 0. */
static size_t separator_length(const char *text, char mark) {
  static const char *const separators[] = {".", ",", " ", "'", "\u00A0", "\u202F", "\u2019"};
  for (size_t i = 0; i < OC_COUNT(separators); i++)
    if (*text != mark && strncmp(text, separators[i], strlen(separators[i])) == 0)
      return strlen(separators[i]);
  return 0;
}

bool oc_parse_cell_number(double *out, oc_guard *guard, const char *cell, char mark) {
  char plain[LONGEST_NUMBER] = "";
  if (strlen(cell) >= sizeof plain) return false;
  size_t sign = *cell == '-' || *cell == '+', leading = strspn(cell + sign, digits);
  size_t length = sign + leading;
  bool may_group = leading && leading <= GROUP && cell[sign] != '0';
  memcpy(plain, cell, length);
  cell += length;
  for (size_t skip; may_group && (skip = separator_length(cell, mark)); cell += skip + GROUP) {
    if (strspn(cell + skip, digits) != GROUP) return false;
    memcpy(plain + length, cell + skip, GROUP);
    length += GROUP;
  }
  if (*cell == mark) plain[length++] = '.', cell++;
  if (cell[strspn(cell, "0123456789eE+-")]) return false;
  memcpy(plain + length, cell, strlen(cell) + 1);
  return oc_parse_real(out, guard, plain) && isfinite(*out);
}
