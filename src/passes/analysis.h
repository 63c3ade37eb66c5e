/* A model's plan and works for one set of bindings and one stack of rules. */
#ifndef OC_ANALYSIS_H
#define OC_ANALYSIS_H

#include "estimate/estimate.h"
#include "graph/replacement.h"
#include "passes/cost.h"
#include "passes/infer/unknowns.h"
#include "passes/rewrite.h"
#include "script/settings.h"

typedef OC_LIST(int64_t) oc_sizes_key;

typedef struct oc_kept_estimate {
  const oc_estimate *estimate; /* NULL, or in a shared arena that `holder` holds */
  oc_arena *holder;
  int64_t revision;
} oc_kept_estimate;

typedef struct oc_analysis {
  oc_arena *arena;        /* shared; it holds that of the bindings */
  oc_sizes_key sizes;     /* the dims and shapes that were bound */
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
  bool reported; /* a report has been made from it */

  /* For patch.h. */
  bool patchable;
  bool contradicted;                  /* as in oc_inference */
  size_t type_count;                  /* of the context's `op_rules` */
  int64_t cached_revision;            /* the settings for which the cache has all its results */
  const oc_replacement *replacements; /* that its plan has, and its program does not */
  struct oc_analysis *original;       /* NULL, or the one made by whole passes, which it holds */
  oc_kept_estimate latest_estimate;   /* of any analysis whose original it is */
} oc_analysis;

typedef struct oc_analysis_request {
  const oc_bindings *bindings;        /* in a shared arena, which holds the cache */
  const oc_replacement *replacements; /* NULL, or those that the bindings' program lacks */
  oc_cache *cache;
  oc_script *script;
  const oc_settings *settings;
} oc_analysis_request;

/* An empty analysis, which the script's scratch arena holds. */
oc_analysis *oc_new_analysis(oc_script *script, oc_arena *held);

/* Runs the passes before costs, in order: rewrites, shapes, flattening and annotations. */
void oc_plan_model(oc_analysis *analysis, const oc_analysis_request *request);

/* Without those of its original. */
size_t oc_analysis_bytes(const oc_analysis *analysis);

#endif
