/* Calls of fusion rules. */
#ifndef OC_ASK_FUSION_H
#define OC_ASK_FUSION_H

#include "estimate/group.h"
#include "estimate/work.h"
#include "script/context.h"
#include "script/reads.h"

/* Ops of a family; of those, only the ones that compute a function, unless that is NULL. */
typedef struct oc_kind {
  const char *family, *computes; /* interned */
} oc_kind;

typedef OC_LIST(oc_kind) oc_kinds;

/* What `rules:fuse_region` says of the regions to grow. */
typedef struct oc_region_rule {
  uint32_t number; /* from 1, in the order in which the rules are tried */
  oc_kinds start, grow;
  uint32_t at_least, limit; /* of a region's steps */
  bool forward, single_result;
  bool grouped; /* its regions are the groups that a rewrite made, and are not grown */
} oc_region_rule;

/* The stack's region rules, in `arena`. */
const oc_region_rule *oc_region_rules(size_t *count, oc_arena *arena, const oc_context *context);

/* Steps that a fusion rule is asked about. */
typedef struct oc_candidate {
  oc_group group;
  uint32_t start;             /* the position of the step that it was grown from */
  const oc_region_rule *rule; /* NULL for a chain */
} oc_candidate;

/* What a fusion rule chose. Positions are those in the candidate's group. */
typedef struct oc_fusion {
  uint32_t *positions; /* of the fused steps, ascending */
  uint32_t count;      /* 0 if nothing is fused */
  uint32_t main;       /* the position of the step that has the kernel's time */
  bool gives_work;
} oc_fusion;

/* `fusion` has room for every position, and `work` for the operands of any of the steps. A region's
 * rule is told of `works`, its steps' own, and of its `border`. `trace` is as for oc_ask_cost(). */
void oc_ask_fusion(oc_fusion *fusion, oc_work *work, oc_reads *reads, const oc_context *context,
                   const oc_candidate *candidate, const oc_work *const *works,
                   const oc_border *border, int trace);

#endif
