/* The numbers of a dim's formula. Whole numbers and fractions are exact, as in SymPy. A real is a
 * double, as Python's floats are. What cannot be worked out is unknown, and that spreads. */
#ifndef OC_FORMULA_NUMBER_H
#define OC_FORMULA_NUMBER_H

#include <stdbool.h>
#include <stdint.h>

typedef enum oc_number_kind {
  OC_NUMBER_UNKNOWN,
  OC_NUMBER_EXACT,
  OC_NUMBER_REAL,
  OC_NUMBER_SKIPPED, /* a piece of a Piecewise whose condition is false */
} oc_number_kind;

/* A truth value is 0 or 1. */
typedef struct oc_number {
  oc_number_kind kind;
  int64_t numerator, denominator; /* of an exact one: in lowest terms, the denominator positive */
  double real;                    /* its value, or the nearest to it; NaN if it has none */
} oc_number;

oc_number oc_number_unknown(void);
oc_number oc_number_whole(int64_t whole);
oc_number oc_number_real(double real);

bool oc_number_is_known(oc_number a);
bool oc_number_is_whole(oc_number a);

/* Each is unknown if an exact result overflows 64 bits, or on division by zero. */
oc_number oc_number_add(oc_number a, oc_number b);
oc_number oc_number_subtract(oc_number a, oc_number b);
oc_number oc_number_multiply(oc_number a, oc_number b);
oc_number oc_number_divide(oc_number a, oc_number b);
oc_number oc_number_power(oc_number base, oc_number exponent);
oc_number oc_number_negate(oc_number a);
oc_number oc_number_floor(oc_number a);

/* The sign of a - b: -1, 0 or 1. */
oc_number oc_number_compare(oc_number a, oc_number b);

#endif
