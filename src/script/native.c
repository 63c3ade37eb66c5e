/* The `native` module: all that the runtime's Lua needs from C. Rule files never see it. */
#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "script/description.h"
#include "script/fields.h"
#include "script/kernel_table.h"

enum { LARGEST_FILE = 16 << 20 };

static oc_script *script_of(lua_State *L) { return lua_touserdata(L, lua_upvalueindex(1)); }

static void close_file(void *file) { fclose(file); }
static void close_folder(void *folder) { closedir(folder); }

/* read_file(path) -> text, or nil if there is no such file */
static int read_file(lua_State *L) {
  oc_script *script = script_of(L);
  const char *path = luaL_checkstring(L, 1);
  void **file = oc_defer(&script->scratch, close_file);
  luaL_Buffer text;
  luaL_buffinit(L, &text);
  *file = fopen(path, "rbe");
  for (size_t got = BUFSIZ; *file && got == BUFSIZ; luaL_addsize(&text, got)) {
    if (luaL_bufflen(&text) > LARGEST_FILE)
      oc_fail(script->guard, OPCOST_ERROR_LIMIT, "%s: it is past the limit of %d MiB", path,
              LARGEST_FILE >> 20);
    got = fread(luaL_prepbuffsize(&text, BUFSIZ), 1, BUFSIZ, *file);
  }
  int error = !*file || ferror(*file) ? errno : 0;
  if (*file) close_file(*file);
  *file = NULL;
  if (error && error != ENOENT && error != ENOTDIR && error != EISDIR)
    oc_fail(script->guard, error == ENOMEM ? OPCOST_ERROR_MEMORY : OPCOST_ERROR_FILE, "%s: %s",
            path, strerror(error));
  if (error)
    lua_pushnil(L);
  else
    luaL_pushresult(&text);
  return 1;
}

/* same_file(a, b): whether two paths lead to one file */
static int same_file(lua_State *L) {
  struct stat a, b;
  lua_pushboolean(L, stat(luaL_checkstring(L, 1), &a) == 0 &&
                         stat(luaL_checkstring(L, 2), &b) == 0 && a.st_dev == b.st_dev &&
                         a.st_ino == b.st_ino);
  return 1;
}

/* list_folder(path) -> names */
static int list_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  void **folder = oc_defer(&script_of(L)->scratch, close_folder);
  lua_newtable(L);
  *folder = opendir(path);
  lua_Integer count = 0;
  for (const struct dirent *entry = NULL; *folder && (entry = readdir(*folder));) {
    if (entry->d_name[0] == '.') continue;
    lua_pushstring(L, entry->d_name);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

static int get_variable(lua_State *L) {
  lua_pushstring(L, getenv(luaL_checkstring(L, 1)));
  return 1;
}

static int shipped_rules(lua_State *L) {
  lua_pushstring(L, script_of(L)->shipped_rules);
  return 1;
}

/* has_word(text, word): whether the word stands in the text with no letter or digit beside it */
static int has_word(lua_State *L) {
  size_t length = 0;
  const char *text = luaL_checkstring(L, 1), *word = luaL_checklstring(L, 2, &length), *at = text;
  while (length && (at = strstr(at, word)) &&
         ((at > text && isalnum((unsigned char)at[-1])) || isalnum((unsigned char)at[length])))
    at++;
  lua_pushboolean(L, length && at);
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
  opcost_status status =
      luaL_checkoption(L, 1, NULL, kinds) ? OPCOST_ERROR_ARGUMENT : OPCOST_ERROR_FILE;
  oc_fail(script_of(L)->guard, status, "%s", luaL_checkstring(L, 2));
}

/* within(place, fn, ...) -> fn(...). A failure that has no place of its own is put down to that. */
static int within(lua_State *L) {
  oc_script *script = script_of(L);
  lua_pushstring(L, script->place);
  snprintf(script->place, sizeof script->place, "%s", luaL_checkstring(L, 1));
  lua_replace(L, 1);
  lua_call(L, lua_gettop(L) - 2, 1);
  snprintf(script->place, sizeof script->place, "%s", lua_tostring(L, 1));
  return 1;
}

/* Its further upvalues are a table from names to indices, and one from those to values. */
static int read_param(lua_State *L) {
  const oc_script *script = script_of(L);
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

/* read_device() -> the table of the op record's own device, if it has one */
static int read_device(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_call *call = script->call;
  const oc_node_extra *extra = (call->query ? call->query->node : current_step(call)->node)->extra;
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

static const oc_object *costed_op(lua_State *L) {
  const oc_object *op = oc_check_object(oc_running_script(L), 1, OC_KEPT_OP_TYPE);
  if (op->script->call->phase < OC_COSTING) luaL_error(L, "only a cost rule can ask for work");
  return op;
}

/* type_of(op) -> the evaluator's index of its type */
static int type_of(lua_State *L) {
  const oc_object *op = costed_op(L);
  lua_pushinteger(L, op->script->call->context->op_rules[op->node->type->id].index);
  return 1;
}

/* enters(op) -> whether a body of it is part of the estimate */
static int enters(lua_State *L) {
  const oc_object *op = costed_op(L);
  lua_pushboolean(L, op->script->call->context->plan->steps.items[op->index].enters);
  return 1;
}

void oc_push_native(oc_script *script) {
  static const luaL_Reg functions[] = {{"read_file", read_file},
                                       {"list_folder", list_folder},
                                       {"getenv", get_variable},
                                       {"shipped_rules", shipped_rules},
                                       {"has_word", has_word},
                                       {"same_file", same_file},
                                       {"is_dtype", is_dtype},
                                       {"dialects", list_dialects},
                                       {"fail", fail},
                                       {"within", within},
                                       {"new_params", new_params},
                                       {"read_device", read_device},
                                       {"func", enclosing_function},
                                       {"type_of", type_of},
                                       {"enters", enters},
                                       {"time", oc_native_time},
                                       {"evicted", oc_native_evicted},
                                       {"infer", oc_native_infer},
                                       {"try", oc_native_try},
                                       {"enter", oc_native_enter},
                                       {"equate", oc_native_equate},
                                       {NULL, NULL}};
  lua_createtable(script->L, 0, OC_COUNT(functions));
  lua_rawgeti(script->L, LUA_REGISTRYINDEX, script->anchor);
  luaL_setfuncs(script->L, functions, 1);
  luaL_setfuncs(script->L, oc_plain_functions, 0);
}
