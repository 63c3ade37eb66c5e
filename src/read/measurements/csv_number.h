/* Numbers as spreadsheets print them: 1234.5, 1,234.5, 1.234,5 or 1 234,5. */
#ifndef OC_MEASUREMENTS_CSV_NUMBER_H
#define OC_MEASUREMENTS_CSV_NUMBER_H

#include "base/guard.h"

/* The cell's number, if `mark` is its decimal mark. False if it is then no number. */
bool oc_parse_cell_number(double *out, oc_guard *guard, const char *cell, char mark);

#endif
