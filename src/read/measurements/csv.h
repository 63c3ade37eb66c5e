/* A table of measurements in a CSV file, as scripts and spreadsheets save it: with commas,
 * semicolons or tabs, a "sep=" line, a title above the header, empty rows, and numbers in any
 * locale's form. */
#ifndef OC_CSV_H
#define OC_CSV_H

#include "base/arena.h"
#include "read/common/bytes.h"

typedef struct oc_csv_row {
  size_t line;                 /* on which it ends, from 1 */
  OC_LIST(const char *) cells; /* without the spaces around them */
} oc_csv_row;

typedef struct oc_csv {
  oc_guard *guard;
  oc_csv_row header;        /* its cells are names, as oc_column_name() gives them */
  bool recognised;          /* the header has a key and a time */
  OC_LIST(oc_csv_row) rows; /* below the header, and not empty */
  char separator;
  char decimal_mark; /* '.' or ',' as the file's numbers show it, or 0 if they do not */
} oc_csv;

/* The header is the first row near the top that names a time and one of `keys`, a list that ends in
 * NULL. Failing that, it is the first of the fullest. Failures name a line and not the file: see
 * oc_within_file(). */
oc_csv oc_csv_read(oc_arena *arena, oc_bytes_view bytes, const char *const *keys);

/* The first column of that name, from 0; or -1. */
ptrdiff_t oc_csv_column(const oc_csv *table, const char *name);

/* "" past the end of a short row. */
const char *oc_csv_cell(const oc_csv_row *row, size_t column);

/* False if the cell is no number. Fails on one that could be either of two, such as "1,234". */
bool oc_csv_number(double *out, const oc_csv *table, const oc_csv_row *row, size_t column);

/* Fails if a file of that size is past the limit for CSV. */
void oc_csv_check_size(oc_guard *guard, uint64_t size);

#endif
