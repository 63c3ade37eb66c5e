/* The unknown dims of one graph, and what has been learnt of them. */
#ifndef OC_VARIABLES_H
#define OC_VARIABLES_H

#include "graph/tensor.h"

typedef struct oc_variables {
  oc_pool *pool;
  OC_LIST(int64_t) equals; /* for -2, -3 and so on: a size, an earlier variable, or itself */
  size_t first_own;        /* where the latest op's own variables are */
  bool learnt;
} oc_variables;

int64_t oc_new_variable(oc_variables *variables);
/* Makes that many, for OC_OWN_VARIABLE and those below it to stand for until the next call. */
void oc_new_own_variables(oc_variables *variables, size_t count);
/* False for a contradiction, which is left for the rules to meet: they can say more of it. */
bool oc_equate(oc_variables *variables, int64_t a, int64_t b);

/* The tensor with all that has been learnt, and with a new variable for each dim that has none. */
const oc_tensor *oc_resolve(oc_variables *variables, const oc_tensor *tensor);
/* The same, with no variables at all. */
const oc_tensor *oc_conclude(oc_variables *variables, const oc_tensor *tensor);

/* Variables on their way into a called graph, where they are -2, -3 and so on in order of
 * appearance, so that equal calls look equal; and on their way back. */
typedef struct oc_renaming {
  oc_pool *pool;
  OC_LIST(int64_t) outer;
} oc_renaming;

const oc_tensor *oc_rename_inwards(oc_renaming *renaming, const oc_tensor *tensor);
const oc_tensor *oc_rename_outwards(oc_renaming *renaming, const oc_tensor *tensor);

#endif
