#include "script/protected_call.h"

#include "script/failure.h"
#include "script/loop_guard.h"
#include "script/memory_limit.h"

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
    oc_describe_failure(script, result);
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

opcost_status oc_protected_call(oc_script *script, void (*body)(void *), void *argument) {
  script->instructions = 0;
  script->exhausted = false;
  oc_begin_memory_limit(script);
  oc_guard_against_loops(script);
  opcost_status status = oc_nested_protected_call(script, body, argument);
  oc_end_memory_limit(script);
  oc_arena_reset(&script->scratch);
  return status;
}
