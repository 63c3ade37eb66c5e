/* Engines: their life, the frame of every call, and their settings. */
#include <stdio.h>
#include <stdlib.h>

#include "api/handles.h"

const char *opcost_version(void) { return OPCOST_VERSION; }

typedef struct birth {
  opcost_engine *engine;
  lua_State *host;
} birth;

static void start_script(void *argument) {
  const birth *b = argument;
  b->engine->script = oc_script_new(&b->engine->guard, b->host, b->engine->shipped_rules);
}

opcost_status oc_engine_new(opcost_engine **out, lua_State *host) {
  opcost_engine *engine = *out = calloc(1, sizeof *engine);
  if (!engine) return OPCOST_ERROR_MEMORY;
  engine->references = 1;
  engine->arena.guard = &engine->guard;
  engine->shipped_rules = oc_find_shipped_rules();
  engine->c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  opcost_status status = engine->c_locale
                             ? oc_try(&engine->guard, start_script, &(birth){engine, host})
                             : OPCOST_ERROR_MEMORY;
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
  if (status != OPCOST_OK && subject) {
    oc_guard cause = *guard;
    snprintf(guard->message, sizeof guard->message, "%.400s: %.1600s", subject, cause.message);
  }
  return status;
}

const oc_settings *oc_engine_settings(opcost_engine *engine) {
  if (!engine->prepared) oc_prepare(engine->script, &engine->settings);
  engine->prepared = true;
  return &engine->settings;
}

oc_arena *oc_lend(oc_arena **slot, oc_arena *owner) {
  if (!*slot) *slot = oc_arena_child(owner);
  oc_arena_reset(*slot);
  return *slot;
}

/* A call of one of the runtime's setters. */
typedef struct setting {
  const char *setter;
  const char *name, *source; /* its first argument: a name, or a table of both */
  const double *number;
  opcost_overlap overlap;
  bool empty_list;
  opcost_engine *engine;
} setting;

static void apply_setting(void *argument) {
  const setting *s = argument;
  lua_State *L = s->engine->script->L;
  s->engine->prepared = false;
  oc_push_field(s->engine->script, OC_KEPT_RUNTIME, s->setter);
  if (s->source || s->empty_list) lua_newtable(L);
  if (s->name) lua_pushstring(L, s->name);
  if (s->source) {
    lua_setfield(L, -2, "name");
    lua_pushstring(L, s->source);
    lua_setfield(L, -2, "source");
  }
  if (s->number) lua_pushnumber(L, *s->number);
  if (s->overlap) lua_pushboolean(L, s->overlap == OPCOST_OVERLAP_ON);
  lua_call(L, lua_gettop(L) - 1, 0);
}

static opcost_status set(opcost_engine *engine, setting s) {
  s.engine = engine;
  return oc_engine_call(engine, NULL, apply_setting, &s);
}

static const char *or_empty(const char *text) { return text ? text : ""; }

opcost_status opcost_engine_add_path(opcost_engine *engine, const char *folder) {
  return set(engine, (setting){"add_path", .name = or_empty(folder)});
}

opcost_status opcost_engine_set_device(opcost_engine *engine, const char *name,
                                       const char *source) {
  return set(engine, (setting){"set_device", .name = name ? name : "device", .source = source});
}

opcost_status opcost_engine_add_rules(opcost_engine *engine, const char *name, const char *source) {
  return set(engine, (setting){"add_rules", .name = name ? name : "rules", .source = source});
}

opcost_status opcost_engine_clear_rules(opcost_engine *engine) {
  return set(engine, (setting){"set_rules", .empty_list = true});
}

opcost_status opcost_engine_reload(opcost_engine *engine) {
  return set(engine, (setting){.setter = "reload"});
}

opcost_status opcost_engine_set_param(opcost_engine *engine, const char *name, double value) {
  return set(engine, (setting){"set_param", .name = or_empty(name), .number = &value});
}

opcost_status opcost_engine_unset_param(opcost_engine *engine, const char *name) {
  return set(engine, (setting){"set_param", .name = or_empty(name)});
}

opcost_status opcost_engine_set_overlap(opcost_engine *engine, opcost_overlap overlap) {
  return set(engine, (setting){"set_overlap", .overlap = overlap});
}

typedef struct limits {
  opcost_engine *engine;
  int64_t instructions, memory_bytes;
} limits;

static void apply_limits(void *argument) {
  const limits *l = argument;
  if (l->instructions < 0 || l->memory_bytes < 0)
    oc_fail(&l->engine->guard, OPCOST_ERROR_ARGUMENT, "a limit cannot be negative");
  l->engine->script->instruction_limit = l->instructions;
  l->engine->script->memory_limit = l->memory_bytes;
}

opcost_status opcost_engine_set_limits(opcost_engine *engine, int64_t instructions,
                                       int64_t memory_bytes) {
  return oc_engine_call(engine, NULL, apply_limits, &(limits){engine, instructions, memory_bytes});
}
