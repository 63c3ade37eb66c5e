#include "base/suggest.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 120, SHORTEST_PART = 3, MOST_EDITS = 4 };

static int lower_case(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }
static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* Edits, with a swap of neighbours as one and letter case as none. */
static size_t edit_distance(const char *a, size_t m, const char *b, size_t n) {
  size_t rows[3][LONGEST + 1] = {{0}};
  for (size_t j = 0; j <= n; j++) rows[0][j] = j;
  for (size_t i = 1; i <= m; i++) {
    size_t *row = rows[i % 3];
    const size_t *above = rows[(i + 2) % 3];
    const size_t *two_above = rows[(i + 1) % 3];
    row[0] = i;
    for (size_t j = 1; j <= n; j++) {
      size_t inserted = least(above[j], row[j - 1]) + 1;
      size_t replaced = above[j - 1] + (lower_case(a[i - 1]) != lower_case(b[j - 1]));
      row[j] = least(inserted, replaced);
      bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = least(row[j], two_above[j - 2] + 1);
    }
  }
  return rows[m % 3][n];
}

/* An abbreviation is near too: "seq" for "sequence". */
static bool one_is_part_of_other(const char *a, const char *b) {
  if (least(strlen(a), strlen(b)) < SHORTEST_PART) return false;
  return strstr(a, b) || strstr(b, a);
}

/* Of equally near names the first in byte order wins, whatever order they are tried in. */
static bool is_better(const oc_suggestion *suggestion, const char *candidate, size_t distance) {
  if (!suggestion->best) return true;
  if (distance != suggestion->distance) return distance < suggestion->distance;
  return strcmp(candidate, suggestion->best) < 0;
}

void oc_suggest(oc_suggestion *suggestion, const char *candidate) {
  const char *given = suggestion->given;
  size_t given_length = strlen(given);
  size_t length = strlen(candidate);
  if (given_length > LONGEST || length > LONGEST || !length) return;
  size_t allowed = least(1 + given_length / 3, MOST_EDITS);
  if (one_is_part_of_other(given, candidate)) allowed = LONGEST;
  if (given_length > length + allowed || length > given_length + allowed) return;
  size_t distance = edit_distance(given, given_length, candidate, length);
  if (distance > allowed || !is_better(suggestion, candidate, distance)) return;
  suggestion->best = candidate;
  suggestion->distance = distance;
}

const char *oc_suggestion_text(oc_suggestion *suggestion) {
  if (!suggestion->best) return "";
  snprintf(suggestion->text, sizeof suggestion->text, " (did you mean '%s'?)", suggestion->best);
  return suggestion->text;
}
