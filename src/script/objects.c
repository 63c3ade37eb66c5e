#include "script/objects.h"

#include "base/suggest.h"

void oc_push_tensors(const oc_script *script, const oc_tensor *const *tensors, size_t count) {
  lua_createtable(script->L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    oc_push_tensor(script, tensors[i], OC_NONE);
    lua_rawseti(script->L, -2, (lua_Integer)i + 1);
  }
}

static const char KEPT_TOO_LONG[] = "an op or a tensor was kept from an earlier call of a rule";

void oc_refuse_object(lua_State *L, const oc_script *script) {
  oc_check_running(L, script);
  luaL_error(L, KEPT_TOO_LONG);
  __builtin_unreachable();
}

const oc_object *oc_to_object(const oc_script *script, int at, oc_kept type) {
  const oc_object *object = lua_touserdata(script->L, at);
  if (!object || lua_rawlen(script->L, at) != sizeof *object) return NULL;
  if (object->script != script || object->type != type) return NULL;
  if (!script->call || object->serial != script->call->serial) luaL_error(script->L, KEPT_TOO_LONG);
  return object;
}

int oc_native_place(lua_State *L) {
  const oc_object *object = lua_touserdata(L, 1);
  if (!object || lua_rawlen(L, 1) != sizeof *object || object->script != oc_script_of(L)) return 0;
  lua_pushinteger(L, object->type);
  lua_pushinteger(L, object->index);
  lua_pushinteger(L, object->position);
  return 3;
}

static const char *name_of(oc_kept type) {
  if (type == OC_KEPT_OP_TYPE) return "an op";
  if (type == OC_KEPT_TENSOR_TYPE) return "a tensor";
  return "a graph";
}

const oc_object *oc_check_object(const oc_script *script, int at, oc_kept type) {
  const oc_object *object = oc_to_object(script, at, type);
  if (!object)
    luaL_error(script->L, "%s expected, got %s (a method is called with a colon)", name_of(type),
               luaL_typename(script->L, at));
  return object;
}

const oc_object *oc_costed_op(lua_State *L, int at) {
  const oc_object *op = oc_check_object(oc_running_script(L), at, OC_KEPT_OP_TYPE);
  if (op->script->call->phase < OC_COSTING) luaL_error(L, "only a cost rule can ask for work");
  return op;
}

static int refuse_write(lua_State *L) { return luaL_error(L, "ops and tensors are read-only"); }

void oc_define_type(oc_script *script, oc_name_index *members, const oc_object_type *type) {
  lua_State *L = script->L;
  oc_keep_names(script, members, type->members, type->field_count + type->method_count);
  lua_newtable(L);
  if (type->metamethods) oc_set_functions(script, type->metamethods);
  lua_pushcfunction(L, refuse_write);
  lua_setfield(L, -2, "__newindex");
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "__metatable");
  for (size_t i = 0; i < type->method_count; i++) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, script->anchor);
    lua_pushcclosure(L, type->methods[i], 1);
  }
  lua_rawgeti(L, LUA_REGISTRYINDEX, script->anchor); /* an object keeps its script alive */
  lua_pushcclosure(L, type->index, (int)type->method_count + 1);
  lua_setfield(L, -2, "__index");
  oc_keep(script, type->kept);
}

int oc_unknown_member(lua_State *L, const char *what, const oc_name_index *members) {
  oc_suggestion nearest = {.given = luaL_tolstring(L, 2, NULL)};
  for (int i = 0; i < members->count; i++) oc_suggest(&nearest, members->names[i]);
  return luaL_error(L, "unknown %s '%s'%s", what, nearest.given, oc_suggestion_text(&nearest));
}
