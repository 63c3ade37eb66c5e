#include "base/suggest.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST = 120, SHORTEST_PART = 3 };

static char fold(char c) { return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c); }
static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* Edits, with a swap of neighbours as one and letter case as none. */
static size_t edit_distance(const char *a, size_t m, const char *b, size_t n) {
  size_t rows[3][LONGEST + 1] = {{0}};
  for (size_t j = 0; j <= n; j++) rows[0][j] = j;
  for (size_t i = 1; i <= m; i++) {
    size_t *row = rows[i % 3];
    const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= n; j++) {
      row[j] =
          least(least(above[j], row[j - 1]) + 1, above[j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = least(row[j], two_above[j - 2] + 1);
    }
  }
  return rows[m % 3][n];
}

void oc_suggest(oc_suggestion *suggestion, const char *candidate) {
  const char *given = suggestion->given;
  size_t m = strlen(given), n = strlen(candidate), allowed = least(1 + m / 3, 4);
  if (m > LONGEST || n > LONGEST || !n) return;
  /* An abbreviation is near too: "seq" for "sequence". */
  int part = least(m, n) >= SHORTEST_PART && (strstr(candidate, given) || strstr(given, candidate));
  if (!part && (m > n ? m - n : n - m) > allowed) return;
  size_t distance = edit_distance(given, m, candidate, n);
  if (distance > allowed && !part) return;
  if (suggestion->best &&
      (distance != suggestion->distance ? distance > suggestion->distance
                                        : strcmp(candidate, suggestion->best) > 0))
    return;
  suggestion->best = candidate;
  suggestion->distance = distance;
}

const char *oc_suggestion_text(oc_suggestion *suggestion) {
  if (!suggestion->best) return "";
  snprintf(suggestion->text, sizeof suggestion->text, " (did you mean '%s'?)", suggestion->best);
  return suggestion->text;
}
