/* What is behind the public handles. Each is counted, so they can be freed in any order. */
#ifndef OC_HANDLES_H
#define OC_HANDLES_H

#include <locale.h>

#include "passes/cost.h"
#include "passes/infer/inference.h"

struct opcost_engine {
  oc_guard guard;
  oc_script *script; /* NULL once the engine is freed */
  oc_settings settings;
  bool prepared; /* `settings` is up to date */
  bool busy;     /* a call is in progress, so a rule cannot make another */
  locale_t c_locale;
  size_t references;
  char *shipped_rules;
  oc_spares spares;         /* of its reports */
  struct oc_single *single; /* what opcost_estimate_op() keeps between calls */
  oc_arena lent;            /* what opcost_engine_params() returned last */
};

/* A model's plan and works for one set of bindings and one stack of rules. */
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

struct opcost_model {
  opcost_engine *engine;
  oc_program program;
  oc_bindings bindings;
  oc_measurements measurements;
  oc_analysis *analysis;   /* the latest, unless the bindings have changed */
  const opcost_info *info; /* made when first asked for */
  size_t references;
};

struct opcost_report {
  opcost_model *model;
  oc_analysis *analysis;
  oc_arena arena;
  oc_arena *lent; /* what the latest getter returned */
  oc_estimate estimate;
  int64_t revision;
  const char *device_name;
  const char **rule_names;
  size_t rule_count;
  const opcost_summary *summary; /* made when first asked for */
  const uint32_t *listed;        /* the step of each node; NULL if every step is one */
};

/* An engine in a host's Lua state, or in one of its own if that is NULL. */
opcost_status oc_engine_new(opcost_engine **out, lua_State *host);
void oc_engine_release(opcost_engine *engine);

/* Runs body(argument) as one call of the API: in the C locale and through the door. A failure's
 * message starts with `subject`, unless that is NULL. */
opcost_status oc_engine_call(opcost_engine *engine, const char *subject, void (*body)(void *),
                             void *argument);
/* Within such a call. */
const oc_settings *oc_engine_settings(opcost_engine *engine);

/* fill(program, argument) builds the model's program, and finishes it. */
opcost_status oc_model_new(opcost_model **out, opcost_engine *engine, const char *name,
                           void (*fill)(oc_program *, void *), void *argument);
void oc_model_release(opcost_model *model);

/* Within a call: the model's analysis, brought up to date. */
oc_analysis *oc_analyse(opcost_model *model);
void oc_analysis_release(oc_analysis *analysis);

static inline uint32_t oc_step_of_node(const opcost_report *report, size_t index) {
  return report->listed ? report->listed[index] : (uint32_t)index;
}
/* A step's view without its tensors. Names are put together in `arena`; with none, they are NULL.
 */
void oc_view_step(opcost_node *out, oc_arena *arena, const oc_estimate *estimate, uint32_t index);

void oc_single_free(struct oc_single *single);

/* The folder of the shipped rules, from malloc(); NULL if it is not found. */
char *oc_find_shipped_rules(void);

#endif
