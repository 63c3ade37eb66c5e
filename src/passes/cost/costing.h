/* The state of the cost pass: the results of its rules, and which result each step has. */
#ifndef OC_COSTING_H
#define OC_COSTING_H

#include "passes/cache.h"
#include "script/ask_fusion.h"

/* One result of a cost rule or of a fusion rule. Equal ops share it. */
typedef struct oc_result {
  oc_work work;
  oc_reads reads;
  oc_fusion fusion;       /* what a fusion rule chose */
  uint32_t operand_count; /* of the one array that has the work's inputs and outputs */
  bool cached;            /* it lives in the cache, and so it never changes */
} oc_result;

/* What a rule is asked about. */
typedef struct oc_question {
  uint32_t step;
  const oc_candidate *candidate; /* NULL for a cost rule */
} oc_question;

/* Steps that run as one kernel. */
typedef struct oc_fused_group {
  uint32_t rule;  /* the number of a region rule, or 0 for a chain */
  uint32_t start; /* the step that the candidate was grown from */
  uint32_t main;  /* the step that has the kernel's time */
  uint32_t result;
  /* The costing's `members` have its steps from here on, and then those of its candidate. */
  uint32_t first_member, count, candidate_count;
} oc_fused_group;

typedef struct oc_assignment {
  uint32_t result;     /* of the step's own cost rule */
  uint32_t fused_into; /* the step that this result says it is fused into, or OC_NONE */
  uint32_t group;      /* the fused group that it is in, or OC_NONE */
} oc_assignment;

/* How many steps before and after a step the fusion pass looked, to grow candidates from it. */
typedef struct oc_reach {
  uint32_t before, after;
} oc_reach;

typedef struct oc_costing {
  oc_context *context;
  oc_cached_results *cached; /* NULL, or the results of earlier analyses */
  oc_arena *arena;           /* holds all that is below */
  bool complete;
  bool reads_places; /* some result holds only for its own node or function */

  OC_LIST(oc_result *) results;
  /* How many of the results were taken over from another costing. No step may have them here. */
  size_t inherited;
  OC_LIST(oc_question) questions; /* for each of the other results, the first that it answered */
  oc_assignment *steps;
  oc_value_state *states;

  const oc_region_rule *region_rules;
  size_t region_rule_count;
  OC_LIST(oc_fused_group) groups; /* by rule, and then by start */
  OC_LIST(uint32_t) members;
  oc_reach *reaches; /* by step */

  oc_arena *rule_scratch; /* for one call of a fusion rule */

  /* These last only while steps get their results. */
  oc_arena *scratch;
  oc_map by_op;                               /* 1 + the index of a result */
  uint64_t *value_numbers, last_value_number; /* for the keys of candidates */
} oc_costing;

static inline const oc_step *oc_step_at(const oc_costing *costing, uint32_t step) {
  return &costing->context->plan->steps.items[step];
}

/* What the step's cost rule said, whether or not the step is fused. */
static inline const oc_result *oc_own_result(const oc_costing *costing, uint32_t step) {
  return costing->results.items[costing->steps[step].result];
}

static inline bool oc_is_fused(const oc_costing *costing, uint32_t step) {
  return costing->steps[step].fused_into != OC_NONE || costing->steps[step].group != OC_NONE;
}

/* Valid until the costing gets another group. */
static inline oc_group oc_steps_of(const oc_costing *costing, const oc_fused_group *group) {
  return (oc_group){costing->members.items + group->first_member, group->count};
}

/* Notes that what is grown from `start` depends on the result of `step`, or on how it is fused. */
static inline void oc_note_reach(const oc_costing *costing, uint32_t start, uint32_t step) {
  oc_reach *reach = &costing->reaches[start];
  if (step > start && step - start > reach->after) reach->after = step - start;
  if (step < start && start - step > reach->before) reach->before = start - step;
}

#endif
