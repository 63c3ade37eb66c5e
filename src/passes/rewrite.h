/* The rewrite pass. Each rewrite gets the program before it, with its shapes and families, as a
 * draft to edit. */
#ifndef OC_REWRITE_H
#define OC_REWRITE_H

#include "passes/bindings.h"
#include "script/rewrite/run.h"

typedef struct oc_rewritten {
  const oc_bindings *bindings; /* of the last program: the model's own, if nothing changed */
  const char *changed_by;      /* NULL, or the name of the rewrite that made that program */
  bool any_ran;
  oc_rewrite_log log;
} oc_rewritten;

/* Runs the rewrites that the bindings or the rule set name. The result lives in `arena`. For use
 * within a protected call. */
oc_rewritten oc_rewrite(oc_arena *arena, oc_script *script, const oc_bindings *bindings);

#endif
