/* The spellings are SymPy's and Python's. Whatever cannot be worked out is a NaN, which spreads. */
#include "passes/infer/formula.h"

#include <math.h>
#include <string.h>

enum { DEEPEST = 32 /* brackets within each other */ };

static const double LARGEST_EXACT = 0x1p53; /* whole numbers below it are exact as doubles */

#define DIGITS "0123456789"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_." DIGITS

typedef struct formula {
  const char *at;
  const oc_map *sizes;
  int depth;
} formula;

static double sum(formula *f);

static bool accept(formula *f, const char *token) {
  f->at += strspn(f->at, " ");
  bool found = strncmp(f->at, token, strlen(token)) == 0;
  if (found) f->at += strlen(token);
  return found;
}

static double closed(formula *f, double value) { return accept(f, ")") ? value : NAN; }

/* After "Max(" or "Min(". */
static double extreme(formula *f, bool largest) {
  double best = sum(f);
  while (accept(f, ",")) {
    double next = sum(f);
    bool better = largest ? next > best : next < best;
    if (better || isnan(next)) best = next;
  }
  return closed(f, best);
}

static double number_or_name(formula *f) {
  const char *word = f->at;
  size_t length = strspn(word, NAME_LETTERS);
  f->at += length;
  bool is_number = length > 0 && strspn(word, DIGITS) >= length;
  if (!is_number) {
    const oc_entry *dim = oc_map_find(f->sizes, word, length);
    return dim ? (double)dim->number : NAN;
  }
  double number = 0;
  for (size_t i = 0; i < length; i++) number = 10 * number + (word[i] - '0');
  return number;
}

static double factor(formula *f) {
  double sign = accept(f, "-") ? -1 : 1;
  if (accept(f, "(")) return sign * closed(f, sum(f));
  if (accept(f, "floor(")) return sign * floor(closed(f, sum(f)));
  if (accept(f, "ceiling(") || accept(f, "ceil(")) return sign * ceil(closed(f, sum(f)));
  if (accept(f, "Max(") || accept(f, "max(")) return sign * extreme(f, true);
  if (accept(f, "Min(") || accept(f, "min(")) return sign * extreme(f, false);
  return sign * number_or_name(f);
}

static double divided(double a, double b) { return b == 0 ? NAN : a / b; }

static double product(formula *f) {
  for (double value = factor(f);;)
    if (accept(f, "*"))
      value *= factor(f);
    else if (accept(f, "//"))
      value = floor(divided(value, factor(f)));
    else if (accept(f, "/"))
      value = divided(value, factor(f));
    else
      return value;
}

static double sum(formula *f) {
  if (f->depth == DEEPEST) return NAN;
  f->depth++;
  double value = product(f);
  for (;;)
    if (accept(f, "+"))
      value += product(f);
    else if (accept(f, "-"))
      value -= product(f);
    else
      break;
  f->depth--;
  return value;
}

bool oc_evaluate_dim(int64_t *out, const char *text, const oc_map *sizes) {
  formula f = {text, sizes, 0};
  double value = sum(&f);
  bool is_size = !*f.at && value >= 0 && value < LARGEST_EXACT && value == floor(value);
  if (is_size) *out = (int64_t)value;
  return is_size;
}
