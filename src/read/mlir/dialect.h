/* How an MLIR dialect differs from the generic syntax. Each file of dialects/ has one such table.
 *
 * short_form.c reads any op's short form as a run of operands, attributes, types and regions. An
 * op's row only says what its attributes are called in the generic form, and what is odd about it:
 *
 *   stablehlo.iota dim = 0 : ...    {.op = "iota", .clauses = {{"dim", "iota_dimension", NULL}}}
 *
 * With no row, `dim = 0` is the attribute `dim`, and a value with no keyword is `unnamed1`. */
#ifndef OC_MLIR_DIALECT_H
#define OC_MLIR_DIALECT_H

#include "read/common/attrs.h"
#include "read/mlir/tree.h"

enum { OC_MLIR_MAX_CLAUSES = 4 };

/* An attribute in a short form. */
typedef struct oc_mlir_clause {
  /* The word before it, with or without a `=`. Those with "" are taken in their order. */
  const char *keyword;
  const char *attr;          /* NULL if `read` gives a table of several attributes */
  oc_mlir_attr_reader *read; /* NULL for an ordinary value */
} oc_mlir_clause;

/* An op whose short form is being read. */
typedef struct oc_mlir_draft {
  oc_mlir_op *op;
  oc_mlir_block entry; /* the arguments that it declares for its regions */
  oc_mlir_types types;
  bool has_result_types; /* `types` are the results' own */
  bool ended;
  bool after_comma;
  size_t open_brackets;
  size_t clauses_taken; /* of those with no keyword */
  size_t unnamed_count;
} oc_mlir_draft;

/* The type of a result, where the short form only implies it. NULL leaves it to the op's region. */
typedef const oc_tensor *oc_mlir_type_rule(oc_mlir *in, const oc_mlir_draft *draft, size_t result);

typedef struct oc_mlir_form {
  const char *op; /* without its dialect */
  oc_mlir_clause clauses[OC_MLIR_MAX_CLAUSES];
  const char *words; /* NULL, or those that are only syntax, between spaces: " cond do " */
  /* Tried before each piece of the op. True if it has read something. */
  bool (*read_piece)(oc_mlir *in, oc_mlir_draft *draft);
  oc_mlir_type_rule *result_type; /* NULL for the dialect's */

  /* These hold for the generic form too. */
  const char *same_as;    /* NULL, or the op of the GraphDef that it is */
  const char *defines;    /* NULL, or the attribute that its symbol stands for */
  bool calls;             /* the function in its attribute `callee` */
  bool feeds_loop;        /* it is no node: its operands go to the op that makes the first one */
  bool runs_only_fetched; /* an op in its region runs only if the region's results need it */
} oc_mlir_form;

typedef struct oc_mlir_dialect {
  const char *name;
  const oc_mlir_form *forms;      /* NULL, or rows that end in one with no `op` */
  oc_mlir_type_rule *result_type; /* NULL: a type for each result, or else the last one for all */
  /* After `#dialect.mnemonic`. NULL if it is not known, and then nothing has been read. */
  const oc_attr *(*read_attr)(oc_mlir *in, const char *mnemonic);
  /* After `!dialect.mnemonic`. */
  oc_tensor (*read_type)(oc_mlir *in, const char *mnemonic);
  /* Puts an op's attributes into the form that its rules expect. */
  void (*complete_attrs)(const oc_mlir *in, const oc_mlir_op *op, const oc_node *node,
                         oc_fields *attrs);
} oc_mlir_dialect;

/* The dialect of "dialect.name" or "dialect". One that has no table gets a blank one. */
const oc_mlir_dialect *oc_mlir_dialect_of(const oc_mlir *in, const char *name);

/* What follows the first dot; "" if there is none. */
const char *oc_mlir_mnemonic(const char *name);

/* Sets the op's name, dialect and form. */
void oc_mlir_name_op(const oc_mlir *in, oc_mlir_op *op, const char *name);

#endif
