/* Finding the sizes of dims from the values of formulas: 2*b = 14 gives b = 7. */
#ifndef OC_EQUATIONS_H
#define OC_EQUATIONS_H

#include "base/map.h"

/* If the formula has just one dim that `sizes` lacks, and just one size for it gives the formula
 * this value, adds that size and returns true. The formula must grow with that dim, as derived dims
 * do. */
bool oc_solve_for_dim(oc_map *sizes, const char *formula, int64_t value);

#endif
