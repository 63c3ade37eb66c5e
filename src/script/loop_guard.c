/* Lua counts instructions with a hook, which slows a rule by a quarter. So the hook is off until a
 * *tick*, and goes off again when the next rule begins. Only a rule that is running at a tick is
 * counted, and one that never ends is sure to be.
 *
 * A library cannot have a timer, so the ticks come from the rules themselves. Every file is
 * compiled with the statement `place = place.next` in each loop and function
 * (runtime/checkpoints.lua). That takes two instructions, and steps through a ring of tables. The
 * last one has no `next`, so its __index runs once a round and decides whether a tick is due. */
#include "script/loop_guard.h"

#include <math.h>

#include "script/memory_limit.h"

enum { CHECKPOINTS_PER_ROUND = 64 };

/* A tick is due after so many rounds, which are at least about so many instructions. It is due
 * sooner if the instructions are slow, as a call of table.sort may be. */
enum { ROUNDS_PER_TICK = 2048, INSTRUCTIONS_PER_TICK = 1000000 };
static const double SECONDS_PER_TICK = 0.01;

/* What runs before a tick would be too large a part of a limit below this. */
enum { LEAST_LIMIT_FOR_TICKS = 10 * INSTRUCTIONS_PER_TICK };

/* Instructions between calls of the hook: as a rule, and once they have turned out to be slow. */
enum { HOOK_PERIOD = 250, SLOW_HOOK_PERIOD = 10 };

/* A rule may take this long for each instruction of its limit, and so long at the least. */
static const double SECONDS_PER_INSTRUCTION = 60e-9;
static const double LEAST_SECONDS = 3;

/* One slow call, as of a host's function that measures something, takes only a share of that. */
static const double LARGEST_SHARE_OF_A_LAP = 0.2;
static const double SLOW_LAP_SECONDS = 0.05;

/* ---- Counting ---- */

static void check_limits(lua_State *L, lua_Debug *event);

static void start_counting(lua_State *L, int period) {
  lua_sethook(L, check_limits, LUA_MASKCOUNT, period);
}

static void stop_counting(lua_State *L) { lua_sethook(L, NULL, 0, 0); }

static bool is_counting(lua_State *L) { return lua_gethookmask(L) != 0; }

/* A host's own functions have no checkpoints. */
static bool counts_always(const oc_script *script) {
  if (!script->instruction_limit) return false;
  return script->has_host_code || script->instruction_limit < LEAST_LIMIT_FOR_TICKS;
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

static void check_limits(lua_State *L, lua_Debug *event) {
  /* A coroutine that a host's closure made inherits the hook, and may outlive the call. */
  oc_script *script = oc_limited_script(L);
  if (!script || !script->instruction_limit) return;
  if (script->instructions < -INSTRUCTIONS_PER_TICK && !counts_always(script)) {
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
    start_counting(L, SLOW_HOOK_PERIOD);
  else if (period != HOOK_PERIOD && script->seconds <= 0)
    start_counting(L, HOOK_PERIOD);
}

void oc_guard_against_loops(oc_script *script) {
  if (counts_always(script))
    start_counting(script->L, HOOK_PERIOD);
  else if (is_counting(script->L))
    stop_counting(script->L);
}

void oc_begin_rule(oc_script *script) {
  script->instructions = 0;
  if (!is_counting(script->L) || counts_always(script)) return;
  /* A rule that another has called may be part of that one's endless loop. */
  lua_Debug caller;
  if (!lua_getstack(script->L, 1, &caller)) stop_counting(script->L);
}

/* ---- Ticks ---- */

/* The __index of the ring's last table. Its second upvalue is the first table. */
static int end_round(lua_State *L) {
  oc_script *script = oc_script_of(L);
  double now = oc_coarse_seconds();
  script->rounds++;
  if (script->rounds == ROUNDS_PER_TICK || now - script->tick_seconds >= SECONDS_PER_TICK) {
    script->rounds = 0;
    script->tick_seconds = now;
    if (script->instruction_limit && !is_counting(script->L))
      start_counting(script->L, HOOK_PERIOD);
  }
  lua_pushvalue(L, lua_upvalueindex(2));
  return 1;
}

void oc_push_checkpoints(oc_script *script) {
  lua_State *L = script->L;
  script->tick_seconds = oc_coarse_seconds();
  lua_newtable(L);
  int last = lua_gettop(L);
  lua_pushvalue(L, last);
  for (int i = 1; i < CHECKPOINTS_PER_ROUND; i++) {
    lua_createtable(L, 0, 1);
    lua_insert(L, -2);
    lua_setfield(L, -2, "next");
  }
  int first = lua_gettop(L);
  lua_createtable(L, 0, 1);
  lua_rawgeti(L, LUA_REGISTRYINDEX, script->anchor);
  lua_pushvalue(L, first);
  lua_pushcclosure(L, end_round, 2);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, last);
  lua_remove(L, last);
}

/* ---- A host's code ---- */

/* A table that is nested too deeply to be looked through counts as holding some. */
static bool may_hold_code(const oc_script *script, int at, int depth) {
  enum { DEEPEST = 8 };
  lua_State *L = script->L;
  int type = lua_type(L, at);
  if (type != LUA_TTABLE) return type == LUA_TFUNCTION || type == LUA_TUSERDATA;
  if (depth == DEEPEST) return true;
  oc_reserve_stack(script, 3);
  if (lua_getmetatable(L, at)) {
    if (may_hold_code(script, lua_gettop(L), depth + 1)) return true;
    lua_pop(L, 1);
  }
  for (lua_pushnil(L); lua_next(L, at); lua_pop(L, 1))
    if (may_hold_code(script, lua_gettop(L), depth + 1)) return true;
  return false;
}

void oc_note_host_value(oc_script *script, int at) {
  lua_State *L = script->L;
  int top = lua_gettop(L);
  script->has_host_code |= may_hold_code(script, lua_absindex(L, at), 0);
  lua_settop(L, top);
  oc_guard_against_loops(script);
}
