/* From a program and its bindings to a plan: shapes, flattening and annotations. */
#ifndef OC_PLANNING_H
#define OC_PLANNING_H

#include "passes/flatten.h"

/* A context for a program, with a new pool and an empty plan. All of it lives in `arena`. */
oc_context oc_new_context(oc_arena *arena, oc_script *script, const oc_policy *policy,
                          const oc_program *program, oc_plan *plan);

/* Fills the plan of the inference's context, and adds what the rules read to the inference's
 * `reads`. `rewrite` is NULL, or the name of the rewrite that made the program, which is blamed if
 * a shape rule fails. */
oc_flattened oc_make_plan(oc_inference *inference, const char *rewrite);

#endif
