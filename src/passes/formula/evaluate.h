/* A size as a formula of named dims. It may be spelt as Python does ("(height - 1)//2 + 1"), as
 * SymPy prints it ("floor(height/2 - 1/2) + 1"), or as SymPy's srepr() does
 * ("Mul(Integer(2), Symbol('s0', integer=True))"). */
#ifndef OC_FORMULA_EVALUATE_H
#define OC_FORMULA_EVALUATE_H

#include "base/map.h"
#include "passes/formula/number.h"

/* `sizes` has the dims that are bound, by name. The result is unknown if the text needs another
 * dim, or is no formula. */
oc_number oc_evaluate_formula(const char *text, const oc_map *sizes);

bool oc_is_formula(const char *text);

/* False unless the formula's value is a possible size. */
bool oc_evaluate_dim(int64_t *out, const char *text, const oc_map *sizes);

typedef struct oc_formula_word {
  const char *start;
  size_t length;
} oc_formula_word;

/* Finds the next name of a dim in the text at *at, and moves *at past it. False at the end. */
bool oc_next_dim_name(oc_formula_word *out, const char **at);

bool oc_formula_has_dim(const char *text, const char *name);

#endif
