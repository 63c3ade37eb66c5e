/* What the calls of rules for one model have in common. */
#ifndef OC_CONTEXT_H
#define OC_CONTEXT_H

#include "estimate/plan.h"
#include "estimate/policy.h"
#include "script/script.h"

typedef struct oc_op_rules {
  int index; /* the evaluator's; 0 until resolved */
  int longest_fusion;
  bool has_shape, has_cost, annotated;
  /* Where the latest rule to give its work is: as Lua has that text, and as the pool has. */
  const char *credit, *interned_credit;
} oc_op_rules;

/* How a value looks to the cost rules that read it. */
typedef struct oc_value_state {
  const char *layout;
  bool weight;
} oc_value_state;

typedef struct oc_context {
  oc_script *script;
  oc_pool *pool;
  oc_policy policy;
  oc_op_rules *op_rules; /* by op type */
  bool records;
  oc_plan *plan;                /* once shapes are done */
  const oc_value_state *states; /* by value, once costs have begun */
  oc_arena *work_arena;         /* for what works point to; by default the pool's */
} oc_context;

/* Finds the rules of an op type, the first time that it is met. */
const oc_op_rules *oc_rules_for(const oc_context *context, const oc_op_type *type);

#endif
