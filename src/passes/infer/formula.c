/* The spellings are SymPy's and Python's. Whatever cannot be worked out is a NaN, which spreads. */
#include "passes/infer/formula.h"

#include <math.h>
#include <string.h>

enum { DEEPEST = 32 };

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
    if (isnan(next) || (largest ? next > best : next < best)) best = next;
  }
  return closed(f, best);
}

static double number_or_name(formula *f) {
  const char *word = f->at;
  size_t length = strspn(word, NAME_LETTERS);
  f->at += length;
  const oc_entry *dim = oc_map_find(f->sizes, word, length);
  if (!length || strspn(word, DIGITS) < length) return dim ? (double)dim->number : NAN;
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
  for (bool plus; (plus = accept(f, "+")) || accept(f, "-");)
    value += plus ? product(f) : -product(f);
  f->depth--;
  return value;
}

bool oc_evaluate_dim(int64_t *out, const char *text, const oc_map *sizes) {
  formula f = {text, sizes, 0};
  double value = sum(&f);
  bool is_size = !*f.at && value >= 0 && value < 0x1p53 && value == floor(value);
  if (is_size) *out = (int64_t)value;
  return is_size;
}
