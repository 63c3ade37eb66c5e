#include "script/failure.h"

#include <stdio.h>
#include <string.h>

static int push_running_rule(lua_State *L) {
  oc_push_field(lua_touserdata(L, 1), OC_KEPT_EVALUATOR, "running");
  return 1;
}

/* Appends "(ROLE FILE:LINE)", unless the message starts with a line of that file. */
static void name_rule(char *text, size_t size, const char *message, const char *role,
                      const char *where) {
  const char *colon = strrchr(where, ':');
  if (!colon || strncmp(message, where, (size_t)(colon - where) + 1) == 0) return;
  size_t length = strlen(text);
  snprintf(text + length, size - length, " (%s %s)", role, where);
}

static void locate_rule(oc_script *script, const char *message, char *text, size_t size) {
  static const char RUNNING[] = "in the rule at";
  lua_State *L = script->L;
  if (script->cost_rule) {
    name_rule(text, size, message, RUNNING, script->cost_rule);
    /* A limit may strike in a sound rule, which a faulty one asks again and again. */
    if (script->exhausted && script->asking_rule && script->asking_rule != script->cost_rule)
      name_rule(text, size, message, "asked by the rule at", script->asking_rule);
    return;
  }
  lua_pushcfunction(L, push_running_rule);
  lua_pushlightuserdata(L, script);
  if (lua_pcall(L, 1, 1, 0) == LUA_OK && lua_type(L, -1) == LUA_TSTRING)
    name_rule(text, size, message, RUNNING, lua_tostring(L, -1));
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

void oc_describe_failure(oc_script *script, int result) {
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
