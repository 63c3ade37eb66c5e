/* What a file says of the run that it was traced from, as torch.export's does.
 *
 * Such a program declares every tensor. A size or a stride that may vary is a formula of symbols
 * (oc_declared's `dim_names` and `stride_names`), and so is an attribute of the form
 * { formula = "Mul(2, s0)", dtype = "int64" }. passes/specialize.h puts numbers in their place. */
#ifndef OC_TRACE_H
#define OC_TRACE_H

#include "base/map.h"

#define OC_FORMULA_FIELD "formula"
#define OC_FORMULA_DTYPE_FIELD "dtype"

/* The `number` of an entry of oc_trace's maps, where the file gives none. */
#define OC_NOT_TRACED INT64_MIN

/* Sentences for the user. */
typedef OC_LIST(const char *) oc_notes;

typedef struct oc_trace {
  oc_map symbols;  /* by name, in order of appearance: the largest size that the export allows */
  oc_map minimums; /* by symbol: the smallest size that it allows, where the file says */
  oc_map formulas; /* by text: the value that it had when traced */
  oc_map integers; /* by name: the formula of an int argument, or of what item() returns */
  oc_notes notes;  /* on what the reader had to assume */
} oc_trace;

#endif
