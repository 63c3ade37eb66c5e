#include "passes/formula/number.h"

#include <math.h>

/* Wide enough for a sum of two products of 64-bit numbers. */
__extension__ typedef __int128 wide;

oc_number oc_number_unknown(void) { return (oc_number){OC_NUMBER_UNKNOWN, .real = NAN}; }

oc_number oc_number_whole(int64_t whole) {
  return (oc_number){OC_NUMBER_EXACT, whole, 1, (double)whole};
}

oc_number oc_number_real(double real) {
  if (isnan(real)) return oc_number_unknown();
  return (oc_number){OC_NUMBER_REAL, .real = real};
}

bool oc_number_is_known(oc_number a) { return !isnan(a.real); }

bool oc_number_is_whole(oc_number a) { return a.kind == OC_NUMBER_EXACT && a.denominator == 1; }

static bool are_exact(oc_number a, oc_number b) {
  return a.kind == OC_NUMBER_EXACT && b.kind == OC_NUMBER_EXACT;
}

/* With the sign of `b`, which is not 0. */
static wide greatest_common_divisor(wide a, wide b) {
  bool is_negative = b < 0;
  while (b != 0) {
    wide rest = a % b;
    a = b;
    b = rest;
  }
  return (a < 0) == is_negative ? a : -a;
}

static bool fits(wide a) { return a >= -INT64_MAX && a <= INT64_MAX; }

static oc_number fraction(wide numerator, wide denominator) {
  if (denominator == 0) return oc_number_unknown();
  wide divisor = greatest_common_divisor(numerator, denominator);
  numerator /= divisor;
  denominator /= divisor;
  if (!fits(numerator) || !fits(denominator)) return oc_number_unknown();
  double real = (double)numerator / (double)denominator;
  return (oc_number){OC_NUMBER_EXACT, (int64_t)numerator, (int64_t)denominator, real};
}

oc_number oc_number_add(oc_number a, oc_number b) {
  if (!are_exact(a, b)) return oc_number_real(a.real + b.real);
  wide numerator = (wide)a.numerator * b.denominator + (wide)b.numerator * a.denominator;
  return fraction(numerator, (wide)a.denominator * b.denominator);
}

oc_number oc_number_multiply(oc_number a, oc_number b) {
  if (!are_exact(a, b)) return oc_number_real(a.real * b.real);
  return fraction((wide)a.numerator * b.numerator, (wide)a.denominator * b.denominator);
}

oc_number oc_number_divide(oc_number a, oc_number b) {
  if (b.real == 0) return oc_number_unknown();
  if (!are_exact(a, b)) return oc_number_real(a.real / b.real);
  return fraction((wide)a.numerator * b.denominator, (wide)a.denominator * b.numerator);
}

oc_number oc_number_negate(oc_number a) { return oc_number_multiply(a, oc_number_whole(-1)); }

oc_number oc_number_subtract(oc_number a, oc_number b) {
  return oc_number_add(a, oc_number_negate(b));
}

/* By repeated squaring. */
static oc_number whole_power(oc_number base, int64_t exponent) {
  oc_number result = oc_number_whole(1);
  if (exponent < 0) base = oc_number_divide(result, base);
  for (; exponent != 0; exponent /= 2) {
    if (exponent % 2 != 0) result = oc_number_multiply(result, base);
    base = oc_number_multiply(base, base);
  }
  return result;
}

oc_number oc_number_power(oc_number base, oc_number exponent) {
  if (!oc_number_is_known(base) || !oc_number_is_known(exponent)) return oc_number_unknown();
  oc_number real = oc_number_real(pow(base.real, exponent.real));
  if (!are_exact(base, exponent)) return real;
  if (exponent.denominator == 1) return whole_power(base, exponent.numerator);

  /* A root such as 64**(1/3) is exact if there is a whole one. */
  oc_number root = oc_number_real(round(pow(base.real, 1.0 / (double)exponent.denominator)));
  root = oc_number_floor(root);
  oc_number error = oc_number_compare(whole_power(root, exponent.denominator), base);
  return error.real == 0 ? whole_power(root, exponent.numerator) : real;
}

oc_number oc_number_floor(oc_number a) {
  if (a.kind == OC_NUMBER_EXACT) {
    bool was_rounded_up = a.numerator % a.denominator < 0;
    return oc_number_whole(a.numerator / a.denominator - was_rounded_up);
  }
  if (!(fabs(a.real) < 0x1p63)) return oc_number_unknown();
  return oc_number_whole((int64_t)floor(a.real));
}

oc_number oc_number_compare(oc_number a, oc_number b) {
  if (!oc_number_is_known(a) || !oc_number_is_known(b)) return oc_number_unknown();
  if (!are_exact(a, b)) return oc_number_whole((a.real > b.real) - (a.real < b.real));
  wide left = (wide)a.numerator * b.denominator;
  wide right = (wide)b.numerator * a.denominator;
  return oc_number_whole((left > right) - (left < right));
}
