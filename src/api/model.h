/* What is behind an opcost_model. */
#ifndef OC_API_MODEL_H
#define OC_API_MODEL_H

#include "api/engine.h"
#include "estimate/measured.h"
#include "passes/analysis.h"

struct opcost_model {
  opcost_engine *engine;
  oc_program program;
  oc_bindings bindings;
  oc_measurements measurements;
  oc_analysis *analysis;   /* the latest, unless the bindings have changed */
  const opcost_info *info; /* made when first asked for */
  size_t references;
};

/* fill(program, argument) builds the model's program, and finishes it. */
opcost_status oc_model_new(opcost_model **out, opcost_engine *engine, const char *name,
                           void (*fill)(oc_program *, void *), void *argument);
void oc_model_release(opcost_model *model);

/* After a change to what the passes start from. */
void oc_forget_analysis(opcost_model *model);

#endif
