#include "api/engine.h"

#include <stdio.h>
#include <stdlib.h>

#include "api/locate.h"
#include "script/setup.h"

const char *opcost_version(void) { return OPCOST_VERSION; }

const char *opcost_dialect_name(opcost_dialect dialect) {
  return oc_is_dialect(dialect) ? oc_dialect_name(dialect) : NULL;
}

int opcost_default_opset(opcost_dialect dialect, const char *domain) {
  if (!oc_is_dialect(dialect)) return 0;
  return oc_default_opset(dialect, oc_dialect_domain(dialect, domain ? domain : ""));
}

typedef struct startup {
  opcost_engine *engine;
  lua_State *host;
} startup;

static void start_script(void *argument) {
  const startup *job = argument;
  opcost_engine *engine = job->engine;
  engine->script = oc_script_new(&engine->guard, job->host, engine->shipped_rules);
}

opcost_status oc_engine_new(opcost_engine **out, lua_State *host) {
  opcost_engine *engine = *out = calloc(1, sizeof *engine);
  if (!engine) return OPCOST_ERROR_MEMORY;
  engine->references = 1;
  engine->arena.guard = &engine->guard;
  engine->shipped_rules = oc_find_shipped_rules();
  engine->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  opcost_status status = OPCOST_ERROR_MEMORY;
  if (engine->c_locale) status = oc_try(&engine->guard, start_script, &(startup){engine, host});
  if (status == OPCOST_OK) return status;
  oc_engine_release(engine);
  *out = NULL;
  return status;
}

opcost_status opcost_engine_new(opcost_engine **out) { return oc_engine_new(out, NULL); }

void oc_engine_release(opcost_engine *engine) {
  if (--engine->references) return;
  if (engine->c_locale) freelocale(engine->c_locale);
  oc_arena_free(&engine->arena);
  oc_spares_free(&engine->spares);
  free(engine->shipped_rules);
  free(engine);
}

void opcost_engine_free(opcost_engine *engine) {
  if (!engine) return;
  oc_script *script = engine->script;
  engine->script = NULL;
  oc_script_free(script);
  oc_engine_release(engine);
}

const char *opcost_engine_error(const opcost_engine *engine) {
  return engine ? engine->guard.message : "out of memory";
}

bool opcost_engine_is_busy(const opcost_engine *engine) { return engine->busy; }

opcost_status oc_engine_call(opcost_engine *engine, const char *subject, void (*body)(void *),
                             void *argument) {
  oc_guard *guard = &engine->guard;
  if (!engine->script || engine->busy) {
    snprintf(guard->message, sizeof guard->message, "%s",
             engine->busy ? "a rule cannot call its own engine" : "the engine is closed");
    return OPCOST_ERROR_ARGUMENT;
  }
  engine->busy = true;
  locale_t host_locale = uselocale(engine->c_locale);
  opcost_status status = oc_protected_call(engine->script, body, argument);
  uselocale(host_locale);
  engine->busy = false;
  if (status != OPCOST_OK && subject) oc_name_subject(engine, subject);
  return status;
}

void oc_name_subject(opcost_engine *engine, const char *subject) {
  oc_guard *guard = &engine->guard;
  oc_guard cause = *guard;
  snprintf(guard->message, sizeof guard->message, "%.400s: %.1600s", subject, cause.message);
}

const oc_settings *oc_engine_settings(opcost_engine *engine) {
  if (!engine->prepared) oc_prepare(engine->script, &engine->settings);
  engine->prepared = true;
  return &engine->settings;
}

const oc_evidence *oc_engine_evidence(opcost_engine *engine) {
  if (!engine->evidence_arena) engine->evidence_arena = oc_arena_child(&engine->arena);
  oc_update_evidence(&engine->evidence, engine->evidence_arena, engine->script);
  return &engine->evidence;
}

void oc_engine_forget_settings(opcost_engine *engine) { engine->prepared = false; }
