/* What is behind an opcost_engine, and the frame of every call of the API. */
#ifndef OC_API_ENGINE_H
#define OC_API_ENGINE_H

#include <locale.h>

#include "script/evidence.h"
#include "script/protected_call.h"
#include "script/settings.h"

/* The calls on an engine that lend their result. Each has an arena of its own. */
typedef enum oc_engine_result {
  OC_LENT_PARAMS,
  OC_LENT_DEVICES,
  OC_LENT_LAYERS,
  OC_LENT_FILES,
  OC_LENT_SEARCH_PATH,
  OC_LENT_RULE_FOR,
  OC_LENT_JSON,
  OC_LENT_OPS,
  OC_ENGINE_RESULT_COUNT
} oc_engine_result;

/* Its models count as references, so that handles can be freed in any order. */
struct opcost_engine {
  oc_guard guard;
  oc_script *script; /* NULL once the engine is freed */
  oc_settings settings;
  bool prepared;        /* `settings` is up to date */
  bool busy;            /* a call is in progress, so a rule cannot make another */
  oc_evidence evidence; /* as of the latest estimate */
  oc_arena *evidence_arena;
  locale_t c_locale;
  size_t references;
  char *shipped_rules;
  oc_spares spares; /* of its reports */
  /* Of opcost_estimate_op() and of opcost_estimate_ops(), whose results must outlast each other. */
  struct oc_op_cache *op_cache, *batch_cache;
  opcost_node op_node; /* the former's latest result */
  oc_arena arena;      /* emptied with the last reference */
  oc_arena *lent[OC_ENGINE_RESULT_COUNT];
};

/* An engine in a host's Lua state, or in one of its own if that is NULL. */
opcost_status oc_engine_new(opcost_engine **out, lua_State *host);
void oc_engine_release(opcost_engine *engine);

/* Runs body(argument) as one call of the API: in the C locale, and as a protected call. A failure's
 * message starts with `subject`, unless that is NULL. */
opcost_status oc_engine_call(opcost_engine *engine, const char *subject, void (*body)(void *),
                             void *argument);

/* Puts the subject before the message of the latest failure. */
void oc_name_subject(opcost_engine *engine, const char *subject);

/* Within such a call: the settings, brought up to date. */
const oc_settings *oc_engine_settings(opcost_engine *engine);

/* Within such a call, after the settings: what measurements support them. */
const oc_evidence *oc_engine_evidence(opcost_engine *engine);

/* Within such a call, before the device or the rules are changed. */
void oc_engine_forget_settings(opcost_engine *engine);

#endif
