#include "passes/formula/functions.h"

#include <math.h>
#include <string.h>

#include "base/guard.h"

static oc_number identity(oc_number a) { return a; }
static oc_number to_real(oc_number a) { return oc_number_real(a.real); }
static oc_number absolute(oc_number a) { return a.real < 0 ? oc_number_negate(a) : a; }
static oc_number sign(oc_number a) { return oc_number_compare(a, oc_number_whole(0)); }
static oc_number half(void) { return oc_number_divide(oc_number_whole(1), oc_number_whole(2)); }
static oc_number square_root(oc_number a) { return oc_number_power(a, half()); }

/* ---- Rounding and division ---- */

static oc_number ceiling(oc_number a) {
  return oc_number_negate(oc_number_floor(oc_number_negate(a)));
}

static oc_number toward_zero(oc_number a) { return a.real < 0 ? ceiling(a) : oc_number_floor(a); }

/* A half goes to the even neighbour, as in Python. */
static oc_number nearest(oc_number a) { return oc_number_floor(oc_number_real(rint(a.real))); }

static oc_number round_to_digits(oc_number a, oc_number digits) {
  double scale = pow(10, digits.real);
  return oc_number_real(rint(a.real * scale) / scale);
}

static oc_number real_divide(oc_number a, oc_number b) { return oc_number_divide(to_real(a), b); }

static oc_number floor_divide(oc_number a, oc_number b) {
  return oc_number_floor(oc_number_divide(a, b));
}

static oc_number ceiling_divide(oc_number a, oc_number b) {
  return ceiling(oc_number_divide(a, b));
}

static oc_number modulo(oc_number a, oc_number b) {
  return oc_number_subtract(a, oc_number_multiply(floor_divide(a, b), b));
}

static oc_number modular_index(oc_number a, oc_number divisor, oc_number modulus) {
  return modulo(floor_divide(a, divisor), modulus);
}

/* ---- Bits, and truth values as single bits ---- */

static oc_number shift_left(oc_number a, oc_number bits) {
  return oc_number_multiply(a, oc_number_power(oc_number_whole(2), bits));
}

static oc_number shift_right(oc_number a, oc_number bits) {
  return floor_divide(a, oc_number_power(oc_number_whole(2), bits));
}

static oc_number bits_of(oc_number a, oc_number b, int64_t bits) {
  if (!oc_number_is_whole(a) || !oc_number_is_whole(b)) return oc_number_unknown();
  return oc_number_whole(bits);
}

static oc_number both(oc_number a, oc_number b) { return bits_of(a, b, a.numerator & b.numerator); }

static oc_number either(oc_number a, oc_number b) {
  return bits_of(a, b, a.numerator | b.numerator);
}

static oc_number just_one(oc_number a, oc_number b) {
  return bits_of(a, b, a.numerator ^ b.numerator);
}

static oc_number is_false(oc_number a) {
  return oc_number_is_known(a) ? oc_number_whole(a.real == 0) : oc_number_unknown();
}

/* ---- Comparisons and choices ---- */

static oc_number has_order(oc_number a, oc_number b, int order) {
  return is_false(oc_number_subtract(oc_number_compare(a, b), oc_number_whole(order)));
}

static oc_number equal(oc_number a, oc_number b) { return has_order(a, b, 0); }
static oc_number less(oc_number a, oc_number b) { return has_order(a, b, -1); }
static oc_number greater(oc_number a, oc_number b) { return has_order(a, b, 1); }
static oc_number unequal(oc_number a, oc_number b) { return is_false(equal(a, b)); }
static oc_number at_least(oc_number a, oc_number b) { return is_false(less(a, b)); }
static oc_number at_most(oc_number a, oc_number b) { return is_false(greater(a, b)); }

static oc_number where(oc_number condition, oc_number a, oc_number b) {
  if (!oc_number_is_known(condition)) return oc_number_unknown();
  return condition.real != 0 ? a : b;
}

static oc_number larger(oc_number a, oc_number b) { return where(less(a, b), b, a); }
static oc_number smaller(oc_number a, oc_number b) { return where(less(b, a), b, a); }

static oc_number piece(oc_number value, oc_number condition) {
  return where(condition, value, (oc_number){OC_NUMBER_SKIPPED, .real = NAN});
}

static oc_number first_piece(oc_number a, oc_number b) {
  return a.kind == OC_NUMBER_SKIPPED ? b : a;
}

/* The most common come first. */
static const oc_formula_function functions[] = {
    {"Integer", .unary = identity},
    {"Symbol", .unary = identity},
    {"Mul", .folded = oc_number_multiply},
    {"Add", .folded = oc_number_add},
    {"FloorDiv", .binary = floor_divide},
    {"Identity", .unary = identity},
    {"Rational", .binary = oc_number_divide},
    {"Float", .unary = to_real},
    {"ToFloat", .unary = to_real},

    {"+", .binary = oc_number_add},
    {"-", .binary = oc_number_subtract},
    {"*", .binary = oc_number_multiply},
    {"/", .binary = oc_number_divide},
    {"//", .binary = floor_divide},
    {"%", .binary = modulo},
    {"**", .binary = oc_number_power},
    {"<<", .binary = shift_left},
    {">>", .binary = shift_right},
    {"&", .binary = both},
    {"|", .binary = either},
    {"^", .binary = oc_number_power}, /* as JAX spells it */
    {"~", .unary = is_false},
    {"==", .binary = equal},
    {"!=", .binary = unequal},
    {"<", .binary = less},
    {"<=", .binary = at_most},
    {">", .binary = greater},
    {">=", .binary = at_least},

    {"floor", .unary = oc_number_floor},
    {"FloorToInt", .unary = oc_number_floor},
    {"ceiling", .unary = ceiling},
    {"ceil", .unary = ceiling},
    {"CeilToInt", .unary = ceiling},
    {"TruncToInt", .unary = toward_zero},
    {"TruncToFloat", .of_real = trunc},
    {"RoundToInt", .unary = nearest},
    {"RoundDecimal", .binary = round_to_digits},
    {"floordiv", .binary = floor_divide},
    {"CleanDiv", .binary = floor_divide},
    {"CeilDiv", .binary = ceiling_divide},
    {"IntTrueDiv", .binary = real_divide},
    {"FloatTrueDiv", .binary = real_divide},
    {"mod", .binary = modulo},
    {"Mod", .binary = modulo},
    {"PythonMod", .binary = modulo},
    {"ModularIndexing", .ternary = modular_index},
    {"Pow", .binary = oc_number_power},
    {"PowByNatural", .binary = oc_number_power},
    {"FloatPow", .binary = oc_number_power},
    {"sqrt", .unary = square_root},
    {"Abs", .unary = absolute},
    {"abs", .unary = absolute},
    {"sign", .unary = sign},

    {"LShift", .binary = shift_left},
    {"RShift", .binary = shift_right},
    {"BitwiseFn_bitwise_and", .binary = both},
    {"BitwiseFn_bitwise_or", .binary = either},
    {"BitwiseFn_bitwise_xor", .binary = just_one},
    {"And", .folded = both},
    {"Or", .folded = either},
    {"Xor", .folded = just_one},
    {"Not", .unary = is_false},

    {"Eq", .binary = equal},
    {"Equality", .binary = equal},
    {"Ne", .binary = unequal},
    {"Unequality", .binary = unequal},
    {"StrictLessThan", .binary = less},
    {"LessThan", .binary = at_most},
    {"StrictGreaterThan", .binary = greater},
    {"GreaterThan", .binary = at_least},
    {"Max", .folded = larger},
    {"max", .folded = larger},
    {"Min", .folded = smaller},
    {"min", .folded = smaller},
    {"Where", .ternary = where},
    {"ITE", .ternary = where},
    {"Piecewise", .folded = first_piece},
    {"ExprCondPair", .binary = piece},

    {"OpaqueUnaryFn_sqrt", .of_real = sqrt},
    {"OpaqueUnaryFn_exp", .of_real = exp},
    {"OpaqueUnaryFn_log", .of_real = log},
    {"OpaqueUnaryFn_log2", .of_real = log2},
    {"OpaqueUnaryFn_sin", .of_real = sin},
    {"OpaqueUnaryFn_cos", .of_real = cos},
    {"OpaqueUnaryFn_tan", .of_real = tan},
    {"OpaqueUnaryFn_sinh", .of_real = sinh},
    {"OpaqueUnaryFn_cosh", .of_real = cosh},
    {"OpaqueUnaryFn_tanh", .of_real = tanh},
    {"OpaqueUnaryFn_asin", .of_real = asin},
    {"OpaqueUnaryFn_acos", .of_real = acos},
    {"OpaqueUnaryFn_atan", .of_real = atan},
    {"OpaqueUnaryFn_asinh", .of_real = asinh},
};

const oc_formula_function *oc_formula_function_named(const char *name, size_t length) {
  for (size_t i = 0; i < OC_COUNT(functions); i++) {
    const char *candidate = functions[i].name;
    if (strncmp(candidate, name, length) == 0 && !candidate[length]) return &functions[i];
  }
  return NULL;
}
