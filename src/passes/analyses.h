/* A model's recent analyses. The passes run again only when something that they read has changed.
 */
#ifndef OC_ANALYSES_H
#define OC_ANALYSES_H

#include "passes/analysis.h"

enum { OC_MOST_ANALYSES = 16 };

/* A model's analyses for various sizes and rules, the latest first. Start it zeroed. */
typedef struct oc_analyses {
  oc_analysis *items[OC_MOST_ANALYSES];
  size_t count;
} oc_analyses;

/* An analysis from the list, brought up to date, or else a new one, which joins the list. NULL if
 * that takes whole passes over a program with the replacements. For use within a protected call. */
oc_analysis *oc_analyse(oc_analyses *recent, const oc_analysis_request *request);

/* Starts the list of a model's copy, whose bindings these are, with the latest of the model's. */
void oc_share_analysis(oc_analyses *copy, const oc_analyses *recent, const oc_bindings *bindings,
                       oc_arena *scratch);

/* After any change to the bindings but one of a dim or of a shape. */
void oc_forget_analyses(oc_analyses *recent);

size_t oc_analyses_bytes(const oc_analyses *recent);

#endif
