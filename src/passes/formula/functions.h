/* The functions and operators of a dim's formula, by the names that SymPy and PyTorch give them. */
#ifndef OC_FORMULA_FUNCTIONS_H
#define OC_FORMULA_FUNCTIONS_H

#include <stddef.h>

#include "passes/formula/number.h"

/* Exactly one of the function pointers is set. */
typedef struct oc_formula_function {
  const char *name;
  oc_number (*unary)(oc_number);
  oc_number (*binary)(oc_number, oc_number);
  oc_number (*ternary)(oc_number, oc_number, oc_number);
  oc_number (*folded)(oc_number, oc_number); /* from the left, over one argument or more */
  double (*of_real)(double);
} oc_formula_function;

/* NULL if there is none. */
const oc_formula_function *oc_formula_function_named(const char *name, size_t length);

#endif
