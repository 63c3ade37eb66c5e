/* The work of every step of a plan. Equal ops share one answer, and an answer is kept until the
 * device or a parameter that it read changes. */
#ifndef OC_COSTING_H
#define OC_COSTING_H

#include "script/rules.h"

/* One answer of a cost rule, or of a fusion rule. */
typedef struct oc_answer {
  oc_work work;
  oc_reads reads;
  uint32_t index;
  uint32_t step;         /* the first that asked */
  const uint32_t *chain; /* the steps that a fusion rule was asked about; NULL for a cost rule */
  uint32_t chain_length;
  oc_fusion fusion;
} oc_answer;

typedef struct oc_assignment {
  uint32_t answer;
  uint32_t fused_into; /* a step, or OC_NONE */
  uint16_t fused_input;
} oc_assignment;

typedef struct oc_costing {
  oc_context *context;
  oc_arena *arena; /* holds all that is below */
  bool complete;
  oc_map by_op;
  OC_LIST(oc_answer *) answers;
  oc_assignment *steps;
  oc_value_state *states;
} oc_costing;

/* Brings every answer up to date. `changes` is what has changed since the last call. */
void oc_cost_plan(oc_costing *costing, const oc_reads *changes);

/* Gives each line of a new estimate its work, copied so that it outlasts later changes. */
void oc_copy_works(oc_estimate *estimate, const oc_costing *costing);

/* Asks about a step again, and adds the rules that take part to the list at stack index `trace`. */
void oc_trace_step(const oc_costing *costing, uint32_t step, int trace);

/* ---- For fusion.c ---- */

/* The answer for a key, which has room for one more word. A new one is asked for. */
const oc_answer *oc_answer_for(oc_costing *costing, uint64_t *key, size_t words,
                               const uint32_t *chain, uint32_t chain_length);
void oc_fuse_chains(oc_costing *costing);

#endif
