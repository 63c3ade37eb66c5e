/* The state of the cost pass: the results of its rules, and which result each step has. */
#ifndef OC_COSTING_H
#define OC_COSTING_H

#include "passes/cache.h"
#include "script/ask_fusion.h"

/* One result of a cost rule or of a fusion rule. Equal ops share it. */
typedef struct oc_result {
  oc_work work;
  oc_reads reads;
  uint32_t index;
  uint32_t step;          /* the first step that it was evaluated for */
  oc_candidate candidate; /* what a fusion rule was asked about; no steps for a cost rule */
  oc_fusion fusion;       /* what that rule chose */
  /* NULL, or the result in the cache that this one is or is a copy of. It then never changes. */
  const struct oc_result *kept;
} oc_result;

/* Steps that run as one kernel. */
typedef struct oc_fused_group {
  oc_group steps;
  uint32_t main; /* the step that has the kernel's time */
  uint32_t result;
} oc_fused_group;

typedef struct oc_assignment {
  uint32_t result;     /* of the step's own cost rule */
  uint32_t fused_into; /* a step, or OC_NONE */
  uint32_t group;      /* the fused group that it is in, or OC_NONE */
} oc_assignment;

typedef struct oc_costing {
  oc_context *context;
  oc_kept_results *kept; /* NULL, or the results of earlier analyses */
  oc_arena *arena;       /* holds all that is below */
  bool complete;
  oc_map by_op;
  OC_LIST(oc_result *) results;
  OC_LIST(oc_fused_group) groups;
  oc_assignment *steps;
  oc_value_state *states;
  uint64_t *value_numbers, last_value_number; /* for the keys of candidates */
} oc_costing;

static inline const oc_step *oc_step_at(const oc_costing *costing, uint32_t step) {
  return &costing->context->plan->steps.items[step];
}

/* What the step's cost rule said, whether or not the step is fused. */
static inline const oc_result *oc_own_result(const oc_costing *costing, uint32_t step) {
  return costing->results.items[costing->steps[step].result];
}

#endif
