/* What is behind an opcost_model. */
#ifndef OC_API_MODEL_H
#define OC_API_MODEL_H

#include "api/engine.h"
#include "api/version.h"
#include "estimate/measured.h"
#include "passes/analyses.h"

struct opcost_model {
  opcost_engine *engine;
  const char *name;
  const oc_version *version;
  /* NULL, or the latest of those that the version's program does not have yet. See oc_can_wait().
   */
  const oc_replacement *replacements;
  oc_bindings *bindings;         /* in a shared arena, which holds the version */
  oc_measurements *measurements; /* in a shared arena */
  oc_analyses analyses;
  const opcost_info *info; /* made when first asked for */
  oc_arena arena;          /* of the info */
  size_t references;
};

/* fill(program, argument) builds the model's program, and finishes it. */
opcost_status oc_model_new(opcost_model **out, opcost_engine *engine, const char *name,
                           void (*fill)(oc_program *, void *), void *argument);
void oc_model_release(opcost_model *model);

/* The rest is for use within a call of the API. */

/* A model of a finished program that lives in a shared arena. The call must not fail after this. */
opcost_model *oc_model_of(opcost_engine *engine, oc_arena *arena, const oc_program *program);

/* Makes a version that has the model's replacements its own, with its bindings. If that fails, the
 * model is as it was. */
void oc_set_version(opcost_model *model, const oc_version *version);

/* `latest` follows the model's own. If that fails, the model is as it was. */
void oc_add_replacement(opcost_model *model, const oc_replacement *latest);

/* The model's program, with every replacement in it. */
const oc_program *oc_current_program(opcost_model *model);

/* Before anything is added to the model's cache: starts a new one if it is full. */
void oc_bound_cache(opcost_model *model);

/* The analysis for the model's bindings and the engine's settings. */
oc_analysis *oc_analyse_model(opcost_model *model);

#endif
