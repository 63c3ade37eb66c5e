#include "script/rewrite/run.h"

#include <string.h>

#include "script/protected_call.h"
#include "script/rewrite/natives.h"
#include "script/settings.h"

/* A rule has its limits for one op, and a rewrite is one call for all. So it gets this much more
 * for each node of its graph: several times what it takes to add a node's backward ops. */
enum { INSTRUCTIONS_PER_NODE = 20000, BYTES_PER_NODE = 16 * 1024 };

/* Pushes a function of the runtime, and the key as its first argument. */
static void push_function(const oc_script *script, const char *name, const void *key) {
  oc_push_field(script, OC_KEPT_RUNTIME, name);
  lua_pushlightuserdata(script->L, (void *)key);
}

void oc_add_rewrite(oc_script *script, const void *key) {
  push_function(script, "add_rewrite", key);
  lua_rotate(script->L, -4, 2);
  lua_call(script->L, 3, 0);
}

void oc_copy_rewrites(oc_script *script, const void *key, const void *from) {
  push_function(script, "copy_rewrites", key);
  lua_pushlightuserdata(script->L, (void *)from);
  lua_call(script->L, 2, 0);
}

/* It allocates nothing, so it needs no protection. */
void oc_forget_rewrites(oc_script *script, const void *key) {
  lua_State *L = script->L;
  if (!lua_checkstack(L, 3)) return;
  oc_push_field(script, OC_KEPT_RUNTIME, "rewrites");
  lua_pushnil(L);
  lua_rawsetp(L, -2, key);
  lua_pop(L, 1);
}

/* Pushes the set of a program's op types, each as rules name it. */
static void push_op_types(lua_State *L, const oc_program *program) {
  lua_newtable(L);
  for (size_t i = 0; i < program->op_types.entries.count; i++) {
    const oc_op_type *type = program->op_types.entries.items[i]->pointer;
    lua_pushfstring(L, "%s%s%s", type->domain, *type->domain ? ":" : "", type->name);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
  }
}

size_t oc_queue_rewrites(oc_script *script, const void *key, const oc_program *program) {
  lua_State *L = script->L;
  script->instructions = 0;
  push_function(script, "queue_rewrites", key);
  push_op_types(L, program);
  lua_call(L, 2, 1);
  size_t count = (size_t)lua_tointeger(L, -1);
  lua_pop(L, 1);
  return count;
}

/* The message handler. It starts a message with the rewrite's line, unless that is there already.
 * Its upvalue is the name of the rewrite's file. */
static int locate_error(lua_State *L) {
  if (lua_type(L, 1) != LUA_TSTRING) lua_pushliteral(L, "an error that is not a string");
  const char *message = lua_tostring(L, -1);
  const char *line = oc_push_rewrite_line(L, lua_tostring(L, lua_upvalueindex(1)));
  const char *colon = strrchr(line, ':');
  size_t file_length = colon ? (size_t)(colon - line) : strlen(line);
  const char *runtime_line = "opcost.runtime";
  if (strncmp(message, runtime_line, strlen(runtime_line)) == 0 && strstr(message, ": "))
    message = strstr(message, ": ") + 2;
  if (strncmp(message, line, file_length) == 0)
    lua_pushstring(L, message);
  else
    lua_pushfstring(L, "%s: %s", line, message);
  return 1;
}

static const char *keep_text(const oc_rewrite_log *log, lua_State *L, int at) {
  return oc_copy_text(log->arena, lua_tostring(L, at), lua_rawlen(L, at));
}

typedef struct loaded {
  const char *name; /* in a report */
  bool automatic;   /* the rule set asked for it, and the host did not */
} loaded;

/* Leaves the rewrite's function on the stack. */
static loaded load(const oc_rewrite_log *log, oc_editing *editing, size_t index) {
  oc_script *script = editing->context->script;
  lua_State *L = script->L;
  script->instructions = 0;
  oc_push_field(script, OC_KEPT_RUNTIME, "prepare_rewrite");
  lua_pushinteger(L, (lua_Integer)index + 1);
  lua_call(L, 1, 4);
  loaded rewrite = {.name = keep_text(log, L, -3), .automatic = lua_toboolean(L, -1)};
  editing->name = keep_text(log, L, -2);
  lua_pop(L, 3);
  return rewrite;
}

static void raise_limits(oc_script *script, size_t nodes) {
  script->instructions = -(int64_t)nodes * INSTRUCTIONS_PER_NODE;
  script->memory -= (int64_t)nodes * BYTES_PER_NODE;
}

/* The rewrite's function returns whether it read the device, and its notes. */
static void read_results(oc_rewrite_log *log, const oc_editing *editing, loaded rewrite) {
  lua_State *L = editing->context->script->L;
  log->reads.device |= lua_toboolean(L, -2);
  size_t count = lua_rawlen(L, -1);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    *OC_PUSH(log->arena, log->notes) = keep_text(log, L, -1);
    lua_pop(L, 1);
  }
  if (rewrite.automatic && !editing->changed) return;
  *OC_PUSH(log->arena, log->names) = rewrite.name;
  if (editing->changed) return;
  *OC_PUSH(log->arena, log->notes) =
      oc_format(log->arena, "The rewrite %s changed nothing.", rewrite.name);
}

static void push_natives(lua_State *L, int run) {
  lua_newtable(L);
  oc_open_draft_reads(L, run);
  oc_open_draft_additions(L, run);
  oc_open_draft_edges(L, run);
  oc_open_draft_setters(L, run);
}

const char *oc_run_rewrite(oc_rewrite_log *log, oc_editing *editing, size_t index) {
  oc_script *script = editing->context->script;
  lua_State *L = script->L;
  int top = lua_gettop(L);
  loaded rewrite = load(log, editing, index);
  int function = lua_gettop(L);
  oc_editing **slot = (oc_editing **)lua_newuserdatauv(L, sizeof(oc_editing *), 0);
  *slot = NULL;
  int run = lua_gettop(L);
  lua_pushstring(L, editing->name);
  lua_pushcclosure(L, locate_error, 1);
  int handler = lua_gettop(L);

  lua_pushvalue(L, function);
  push_natives(L, run);
  raise_limits(script, editing->draft->nodes.count);
  editing->devices = &log->devices;
  *slot = editing;
  int result = lua_pcall(L, 1, 2, handler);
  *slot = NULL; /* since the rewrite may have kept its graph */
  script->instructions = 0;
  if (result != LUA_OK) lua_error(L);
  read_results(log, editing, rewrite);
  lua_settop(L, top);
  return editing->name;
}

void oc_with_family_rules(oc_script *script, void (*body)(void *), void *argument) {
  lua_State *L = script->L;
  oc_push_kept(script, OC_KEPT_EVALUATOR);
  int in_use = lua_gettop(L);
  oc_push_field(script, OC_KEPT_RUNTIME, "family_evaluator");
  lua_call(L, 0, 1);
  oc_use_evaluator(script, in_use + 1);
  opcost_status status = oc_nested_protected_call(script, body, argument);
  oc_use_evaluator(script, in_use);
  lua_pop(L, 2);
  if (status != OPCOST_OK) oc_fail(script->guard, status, "%s", script->guard->message);
}
