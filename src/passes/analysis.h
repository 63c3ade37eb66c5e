/* A model's plan and works for one set of bindings and one stack of rules. */
#ifndef OC_ANALYSIS_H
#define OC_ANALYSIS_H

#include "passes/cost.h"
#include "passes/infer/unknowns.h"
#include "passes/rewrite.h"
#include "script/settings.h"

typedef OC_LIST(int64_t) oc_sizes_key;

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
} oc_analysis;

enum { OC_MOST_ANALYSES = 16 };

/* A model's analyses for various sizes and rules, the latest first. Start it zeroed. */
typedef struct oc_analyses {
  oc_analysis *items[OC_MOST_ANALYSES];
  size_t count;
} oc_analyses;

/* An analysis from the list, brought up to date, or else a new one, which joins the list. The
 * bindings are in a shared arena, which holds the cache. For use within a protected call. */
oc_analysis *oc_analyse(oc_analyses *recent, const oc_bindings *bindings, oc_cache *cache,
                        oc_script *script, const oc_settings *settings);

/* After any change to the bindings but one of a dim or of a shape. */
void oc_forget_analyses(oc_analyses *recent);

size_t oc_analysis_bytes(const oc_analysis *analysis);
size_t oc_analyses_bytes(const oc_analyses *recent);

#endif
