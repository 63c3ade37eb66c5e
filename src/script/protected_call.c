#include "script/protected_call.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Instructions between calls of the hook, once they have turned out to be slow. */
enum { SLOW_HOOK_PERIOD = 10 };

/* About as many as Lua runs between two ticks of a watchdog. */
enum { INSTRUCTIONS_PER_TICK = 1000000 };

/* A rule may take this long for each instruction of its limit, and so long at the least. */
static const double SECONDS_PER_INSTRUCTION = 60e-9;
static const double LEAST_SECONDS = 3;

/* One slow call, as of a host's function that measures something, takes only a share of that. */
static const double LARGEST_SHARE_OF_A_LAP = 0.2;
static const double SLOW_LAP_SECONDS = 0.05;

/* After a refusal, Lua collects all its garbage and asks again. That must free one part of the
 * limit, or a runaway rule would have a host's whole heap collected for every few bytes. */
enum { PARTS_OF_THE_LIMIT = 16 };

static bool exceeds_limit(oc_script *script, int64_t growth) {
  int64_t limit = script->memory_limit;
  if (script->just_refused) limit -= limit / PARTS_OF_THE_LIMIT;
  script->just_refused = script->memory > limit - growth;
  return script->just_refused;
}

static void *allocate_within_limit(void *context, void *block, size_t old_size, size_t size) {
  oc_script *script = context;
  int64_t growth = (int64_t)size - (block ? (int64_t)old_size : 0);
  if (growth > 0 && script->memory_limit && exceeds_limit(script, growth)) {
    script->raised = OPCOST_ERROR_LIMIT;
    script->exhausted = true;
    return NULL;
  }
  void *moved = script->allocate(script->allocator, block, old_size, size);
  if (moved || !size) script->memory += growth;
  return moved;
}

static double allowed_seconds(const oc_script *script) {
  return fmax(LEAST_SECONDS, (double)script->instruction_limit * SECONDS_PER_INSTRUCTION);
}

/* The time since the last lap, where the same rule has been running all along. */
static double lap_seconds(oc_script *script) {
  if (script->instructions != script->instructions_at_hook) script->stopwatch.running = false;
  if (!script->stopwatch.running) script->seconds = 0;
  return oc_stopwatch_lap(&script->stopwatch);
}

static void stop_rule(lua_State *L, oc_script *script, lua_Debug *event, const char *limit) {
  script->exhausted = true;
  lua_getinfo(L, "Sl", event);
  lua_pushfstring(L, "%s:%d: still running after %s: an endless loop?", event->short_src,
                  event->currentline, limit);
  lua_error(L);
}

static bool has_watchdog(const oc_script *script) {
  return script->watchdog && script->watchdog->ticking;
}

static void stop_counting(lua_State *L) { lua_sethook(L, NULL, 0, OC_HOOK_PERIOD); }

void oc_begin_rule(oc_script *script) {
  script->instructions = 0;
  if (!has_watchdog(script)) return;
  /* A rule that another has called may be part of that one's endless loop. */
  lua_Debug caller;
  if (!lua_getstack(script->L, 1, &caller)) stop_counting(script->L);
}

static void check_limits(lua_State *L, lua_Debug *event) {
  void *context = NULL;
  /* A coroutine that a host's closure made inherits the hook, and may outlive the call. */
  if (lua_getallocf(L, &context) != allocate_within_limit) return;
  oc_script *script = context;
  if (!script->instruction_limit) return;
  if (has_watchdog(script) && script->instructions < -INSTRUCTIONS_PER_TICK) {
    script->instructions += INSTRUCTIONS_PER_TICK; /* an allowance need not be counted exactly */
    stop_counting(L);
    return;
  }
  double lap = lap_seconds(script);
  double allowed = allowed_seconds(script);
  int period = lua_gethookcount(L);
  script->instructions += period;
  script->instructions_at_hook = script->instructions;
  /* A count below 0 is an allowance beyond the limit, and that goes for the time too. */
  if (script->instructions > 0) script->seconds += fmin(lap, LARGEST_SHARE_OF_A_LAP * allowed);

  if (script->instructions > script->instruction_limit)
    stop_rule(L, script, event,
              lua_pushfstring(L, "%I instructions", (lua_Integer)script->instruction_limit));
  if (script->seconds > allowed)
    stop_rule(L, script, event, lua_pushfstring(L, "%I seconds", (lua_Integer)allowed));
  if (lap > SLOW_LAP_SECONDS)
    lua_sethook(L, check_limits, LUA_MASKCOUNT, SLOW_HOOK_PERIOD);
  else if (period != OC_HOOK_PERIOD && script->seconds <= 0)
    lua_sethook(L, check_limits, LUA_MASKCOUNT, OC_HOOK_PERIOD);
}

static void raise_in_lua(void *target) {
  oc_script *script = target;
  lua_pushstring(script->L, script->guard->message);
  script->raised = script->guard->status;
  lua_error(script->L);
}

typedef struct job {
  void (*body)(void *);
  void *argument;
} job;

static int run_job(lua_State *L) {
  const job *work = lua_touserdata(L, 1);
  lua_pop(L, 1);
  work->body(work->argument);
  return 0;
}

static int push_running_rule(lua_State *L) {
  oc_push_field(lua_touserdata(L, 1), OC_KEPT_EVALUATOR, "running");
  return 1;
}

/* " (in the rule at FILE:LINE)", unless the message starts with a line of that file. */
static void locate_rule(oc_script *script, const char *message, char *text, size_t size) {
  lua_State *L = script->L;
  lua_pushcfunction(L, push_running_rule);
  lua_pushlightuserdata(L, script);
  if (lua_pcall(L, 1, 1, 0) == LUA_OK && lua_type(L, -1) == LUA_TSTRING) {
    const char *where = lua_tostring(L, -1);
    const char *colon = strrchr(where, ':');
    if (colon && strncmp(message, where, (size_t)(colon - where) + 1) != 0)
      snprintf(text, size, " (in the rule at %s)", where);
  }
  lua_pop(L, 1);
}

/* Sets the guard's status, and writes the error at the top of the stack as text. */
static void describe_cause(oc_script *script, int result, char *cause, size_t size) {
  oc_guard *guard = script->guard;
  guard->status = script->raised ? script->raised : OPCOST_ERROR_RULE;
  if (result == LUA_ERRMEM && script->raised == OPCOST_ERROR_LIMIT) {
    guard->status = OPCOST_ERROR_RULE;
    snprintf(cause, size, "the rules took more than %g MiB of memory",
             (double)script->memory_limit / (1 << 20));
  } else if (result == LUA_ERRMEM) {
    guard->status = OPCOST_ERROR_MEMORY;
    snprintf(cause, size, "out of memory");
  } else if (lua_type(script->L, -1) == LUA_TSTRING) {
    snprintf(cause, size, "%s", lua_tostring(script->L, -1));
  } else {
    snprintf(cause, size, "a rule raised an error that is not a string");
  }
}

static bool names_its_place(const oc_script *script, const char *cause) {
  /* A limit may strike within the runtime, whose line is no help. */
  if (script->exhausted) return strstr(cause, script->place);
  return strchr(cause, ':');
}

static void describe_failure(oc_script *script, int result) {
  oc_guard *guard = script->guard;
  char cause[sizeof guard->message / 2];
  char rule[sizeof guard->message / 8] = "";
  describe_cause(script, result, cause, sizeof cause);
  if (*script->place && !names_its_place(script, cause)) {
    size_t length = strlen(cause);
    snprintf(cause + length, sizeof cause - length, " (in %s)", script->place);
  }
  *script->place = '\0';
  const oc_node *node = script->blamed;
  if (script->call && !script->located) locate_rule(script, cause, rule, sizeof rule);
  script->located = true;
  if (!node)
    snprintf(guard->message, sizeof guard->message, "%s", cause);
  else
    snprintf(guard->message, sizeof guard->message, "node '%.200s' (%.100s): %s%s", node->name,
             node->type ? node->type->name : "input", cause, rule);
}

opcost_status oc_nested_protected_call(oc_script *script, void (*body)(void *), void *argument) {
  oc_guard *guard = script->guard;
  void (*const outer_jump)(void *) = guard->jump;
  void *const outer_target = guard->target;
  struct oc_call *const outer_call = script->call;
  const oc_node *const outer_node = script->blamed;
  const int64_t outer_instructions = script->instructions;
  guard->jump = raise_in_lua;
  guard->target = script;
  script->call = NULL;
  script->blamed = NULL;
  script->raised = OPCOST_OK;
  script->located = false;

  lua_pushcfunction(script->L, run_job);
  lua_pushlightuserdata(script->L, &(job){body, argument});
  int result = lua_pcall(script->L, 1, 0, 0);
  guard->status = OPCOST_OK;
  if (result != LUA_OK) {
    script->instructions = 0;
    describe_failure(script, result);
    lua_pop(script->L, 1);
  }

  guard->jump = outer_jump;
  guard->target = outer_target;
  script->call = outer_call;
  script->blamed = outer_node;
  script->instructions = outer_instructions;
  script->stopwatch.running = false;
  script->raised = OPCOST_OK;
  return guard->status;
}

static void guard_against_loops(oc_script *script) {
  stop_counting(script->L);
  if (!script->instruction_limit) return;
  if (has_watchdog(script)) {
    script->watchdog->hook = check_limits;
    script->watchdog->running = script->L;
  } else {
    lua_sethook(script->L, check_limits, LUA_MASKCOUNT, OC_HOOK_PERIOD);
  }
}

opcost_status oc_protected_call(oc_script *script, void (*body)(void *), void *argument) {
  lua_State *L = script->L;
  script->memory = script->instructions = 0;
  script->exhausted = false;
  script->just_refused = false;
  script->allocate = lua_getallocf(L, &script->allocator);
  lua_setallocf(L, allocate_within_limit, script);
  lua_State *outer = script->watchdog ? script->watchdog->running : NULL;
  guard_against_loops(script);
  opcost_status status = oc_nested_protected_call(script, body, argument);
  if (script->watchdog) script->watchdog->running = outer;
  lua_setallocf(L, script->allocate, script->allocator);
  oc_arena_reset(&script->scratch);
  return status;
}
