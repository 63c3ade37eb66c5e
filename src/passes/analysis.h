/* A model's plan and works for one set of bindings and one stack of rules. */
#ifndef OC_ANALYSIS_H
#define OC_ANALYSIS_H

#include "passes/cost.h"
#include "passes/infer/unknowns.h"
#include "passes/rewrite.h"
#include "script/settings.h"

typedef struct oc_analysis {
  oc_arena arena;
  oc_rewritten rewritten; /* the program that the plan is of */
  oc_context context;
  oc_plan plan;
  oc_costing costing;
  oc_reads reads; /* of the rewrites, and of the shape and annotation rules */
  const opcost_unbound_dim *unbound;
  size_t unbound_count;
  oc_notes notes;
  oc_unknown_sizes unknown_sizes;
  int64_t rules_revision, revision;
  bool complete;
  size_t references;
} oc_analysis;

/* Brings *latest up to date, or releases it and puts a new analysis in its place. It may be NULL.
 * For use within a protected call. */
oc_analysis *oc_analyse(oc_analysis **latest, const oc_bindings *bindings, oc_script *script,
                        const oc_settings *settings);
void oc_analysis_release(oc_analysis *analysis);

#endif
