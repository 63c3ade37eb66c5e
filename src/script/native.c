#include "script/native.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "script/ask_shape.h"
#include "script/attr_table.h"
#include "script/constraints.h"
#include "script/cost_rules.h"
#include "script/fields.h"
#include "script/files.h"
#include "script/kernel_table.h"
#include "script/keys.h"
#include "script/loop_guard.h"
#include "script/plain.h"

static int get_variable(lua_State *L) {
  lua_pushstring(L, getenv(luaL_checkstring(L, 1)));
  return 1;
}

static int shipped_rules(lua_State *L) {
  lua_pushstring(L, oc_script_of(L)->shipped_rules);
  return 1;
}

static bool stands_alone(const char *text, const char *word, size_t length) {
  bool joined_before = word > text && isalnum((unsigned char)word[-1]);
  return !joined_before && !isalnum((unsigned char)word[length]);
}

/* has_word(text, word): whether the word stands in the text with no letter or digit beside it */
static int has_word(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checkstring(L, 1);
  const char *word = luaL_checklstring(L, 2, &length);
  const char *found = length ? strstr(text, word) : NULL;
  while (found && !stands_alone(text, found, length)) found = strstr(found + 1, word);
  lua_pushboolean(L, found != NULL);
  return 1;
}

static int is_dtype(lua_State *L) {
  oc_dtype dtype = OC_UNKNOWN;
  lua_pushboolean(L, lua_type(L, 1) == LUA_TSTRING && oc_dtype_parse(&dtype, lua_tostring(L, 1)));
  return 1;
}

/* dialects() -> a list of { name, opset, domain_opset, formerly } */
static int list_dialects(lua_State *L) {
  lua_newtable(L);
  for (opcost_dialect dialect = 0; oc_is_dialect(dialect); dialect++) {
    const oc_dialect_info *about = oc_dialect_about(dialect);
    lua_newtable(L);
    oc_set_text(L, "name", about->name);
    oc_set_integer(L, "opset", about->opset);
    oc_set_integer(L, "domain_opset", about->domain_opset);
    oc_set_text(L, "formerly", about->formerly);
    oc_append(L);
  }
  return 1;
}

/* fail("file" | "argument", message) */
static int fail(lua_State *L) {
  static const char *const kinds[] = {"file", "argument", NULL};
  static const opcost_status statuses[] = {OPCOST_ERROR_FILE, OPCOST_ERROR_ARGUMENT};
  opcost_status status = statuses[luaL_checkoption(L, 1, NULL, kinds)];
  oc_fail(oc_script_of(L)->guard, status, "%s", luaL_checkstring(L, 2));
}

/* within(place, fn, ...) -> fn(...). The message of a failure names that place, if it has none. */
static int within(lua_State *L) {
  oc_script *script = oc_script_of(L);
  lua_pushstring(L, script->place);
  snprintf(script->place, sizeof script->place, "%s", luaL_checkstring(L, 1));
  lua_replace(L, 1);
  lua_call(L, lua_gettop(L) - 2, 1);
  snprintf(script->place, sizeof script->place, "%s", lua_tostring(L, 1));
  return 1;
}

/* The __index of ctx.params. Its further upvalues are a table from names to indices, and one from
 * those to values. */
static int read_param(lua_State *L) {
  const oc_script *script = oc_script_of(L);
  oc_reads *reads = script->call ? script->call->reads : script->device_reads;
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(2)) == LUA_TNIL)
    return oc_unknown_key(L, "parameter", 2, lua_upvalueindex(2));
  if (reads) oc_note_param(reads, (size_t)lua_tointeger(L, -1));
  lua_rawget(L, lua_upvalueindex(3));
  return 1;
}

static int write_param(lua_State *L) { return luaL_error(L, "parameters are read-only"); }

/* new_params(indices, values) -> ctx.params */
static int new_params(lua_State *L) {
  lua_newuserdatauv(L, 0, 0);
  lua_createtable(L, 0, 2);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_pushvalue(L, 1);
  lua_pushvalue(L, 2);
  lua_pushcclosure(L, read_param, 3);
  lua_setfield(L, -2, "__index");
  lua_pushcfunction(L, write_param);
  lua_setfield(L, -2, "__newindex");
  lua_setmetatable(L, -2);
  return 1;
}

static const oc_step *current_step(const oc_call *call) {
  return &call->context->plan->steps.items[call->step];
}

static const oc_node *current_node(const oc_call *call) {
  return call->query ? call->query->node : current_step(call)->node;
}

/* read_device() -> the table of the op record's own device, if it has one */
static int read_device(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_call *call = script->call;
  const oc_node_extra *extra = current_node(call)->extra;
  call->reads->device = true;
  if (extra && extra->device)
    oc_push_attr(script, extra->device);
  else
    lua_pushnil(L);
  return 1;
}

/* func() -> ctx.func */
static int enclosing_function(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_call *call = script->call;
  const oc_function *function =
      call->query ? call->query->function : current_step(call)->frame->function;
  call->reads->function = true;
  lua_createtable(L, 0, 2);
  lua_pushstring(L, function->name ? function->name : "main");
  lua_setfield(L, -2, "name");
  oc_push_tensors(script, function->arguments, function->argument_count);
  lua_setfield(L, -2, "arguments");
  return 1;
}

/* running_type() -> the evaluator's index of the type of the running rule's op */
static int running_type(lua_State *L) {
  const oc_call *call = oc_running_script(L)->call;
  lua_pushinteger(L, call->context->op_rules[current_node(call)->type->id].index);
  return 1;
}

/* type_of(op) -> the evaluator's index of its type */
static int type_of(lua_State *L) {
  const oc_object *op = oc_costed_op(L, 1);
  lua_pushinteger(L, op->script->call->context->op_rules[op->node->type->id].index);
  return 1;
}

/* enters(op) -> whether a body of it is part of the estimate */
static int enters(lua_State *L) {
  const oc_object *op = oc_costed_op(L, 1);
  lua_pushboolean(L, op->script->call->context->plan->steps.items[op->index].enters);
  return 1;
}

void oc_push_native(oc_script *script) {
  static const luaL_Reg functions[] = {{"getenv", get_variable},
                                       {"shipped_rules", shipped_rules},
                                       {"has_word", has_word},
                                       {"is_dtype", is_dtype},
                                       {"dialects", list_dialects},
                                       {"fail", fail},
                                       {"within", within},
                                       {"new_params", new_params},
                                       {"read_device", read_device},
                                       {"func", enclosing_function},
                                       {"running_type", running_type},
                                       {"type_of", type_of},
                                       {"enters", enters},
                                       {"time", oc_native_time},
                                       {"evicted", oc_native_evicted},
                                       {"infer", oc_native_infer},
                                       {"try", oc_native_try},
                                       {"enter", oc_native_enter},
                                       {"equate", oc_native_equate},
                                       {"place", oc_native_place},
                                       {"digest", oc_native_digest},
                                       {NULL, NULL}};
  lua_createtable(script->L, 0, OC_COUNT(functions));
  oc_set_functions(script, functions);
  oc_set_functions(script, oc_file_functions);
  oc_set_functions(script, oc_cost_functions);
  luaL_setfuncs(script->L, oc_plain_functions, 0);
  oc_push_checkpoints(script);
  lua_setfield(script->L, -2, "checkpoints");
}
