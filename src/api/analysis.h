/* A model's plan and works for one set of bindings and one stack of rules. */
#ifndef OC_ANALYSIS_H
#define OC_ANALYSIS_H

#include "passes/cost.h"

typedef struct oc_analysis {
  oc_arena arena;
  oc_pool pool;
  oc_context context;
  oc_plan plan;
  oc_costing costing;
  oc_reads reads; /* of the shape and annotation rules */
  const opcost_unbound_dim *unbound;
  size_t unbound_count;
  int64_t rules_revision, revision;
  bool complete;
  size_t references;
} oc_analysis;

/* Within a call: the model's analysis, brought up to date. */
oc_analysis *oc_analyse(opcost_model *model);
void oc_analysis_release(oc_analysis *analysis);

#endif
