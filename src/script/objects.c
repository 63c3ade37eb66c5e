#include "script/objects.h"

#include "base/suggest.h"

oc_object *oc_push_object(const oc_script *script, oc_kept type, uint32_t index, int user_values) {
  oc_object *object = lua_newuserdatauv(script->L, sizeof *object, user_values);
  *object = (oc_object){script, script->call->serial, type, index, 0, {NULL}};
  oc_push_kept(script, type);
  lua_setmetatable(script->L, -2);
  return object;
}

oc_object *oc_push_tensor(const oc_script *script, const oc_tensor *tensor, uint32_t index) {
  oc_object *object = oc_push_object(script, OC_KEPT_TENSOR_TYPE, index, 0);
  object->tensor = tensor;
  return object;
}

void oc_push_tensors(const oc_script *script, const oc_tensor *const *tensors, size_t count) {
  lua_createtable(script->L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    oc_push_tensor(script, tensors[i], OC_NONE);
    lua_rawseti(script->L, -2, (lua_Integer)i + 1);
  }
}

static void check_age(const oc_object *object) {
  const oc_script *script = object->script;
  if (!script->call || object->serial != script->call->serial)
    luaL_error(script->L, "an op or a tensor was kept from an earlier call of a rule");
}

const oc_object *oc_to_object(const oc_script *script, int at, oc_kept type) {
  const oc_object *object = lua_touserdata(script->L, at);
  if (!object || lua_rawlen(script->L, at) != sizeof *object) return NULL;
  if (object->script != script || object->type != type) return NULL;
  check_age(object);
  return object;
}

const oc_object *oc_indexed_object(lua_State *L) {
  const oc_object *object = lua_touserdata(L, 1);
  if (!object->script->call || L != object->script->L) oc_running_script(L); /* which raises */
  check_age(object);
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

static void add_functions(const oc_script *script, const luaL_Reg *functions) {
  lua_rawgeti(script->L, LUA_REGISTRYINDEX, script->anchor);
  luaL_setfuncs(script->L, functions, 1);
}

static size_t slot_of(const void *name) {
  enum { ALIGNMENT = 16 };
  return (uintptr_t)name / ALIGNMENT % OC_FIELD_SLOTS;
}

/* Enters the field in the index, and in the table at the top of the stack, which keeps its name. */
static void add_field(oc_field_index *index, lua_State *L, const char *name, int position) {
  lua_pushstring(L, name);
  const void *address = lua_topointer(L, -1);
  lua_pushinteger(L, position);
  lua_rawset(L, -3);
  size_t slot = slot_of(address);
  while (index->names[slot]) slot = (slot + 1) % OC_FIELD_SLOTS;
  index->names[slot] = address;
  index->positions[slot] = (uint8_t)position;
}

void oc_define_type(oc_script *script, oc_kept type, lua_CFunction index, const char *const *fields,
                    const luaL_Reg *methods, const luaL_Reg *meta) {
  lua_State *L = script->L;
  lua_newtable(L);
  if (meta) add_functions(script, meta);
  lua_pushcfunction(L, refuse_write);
  lua_setfield(L, -2, "__newindex");
  lua_pushboolean(L, false);
  lua_setfield(L, -2, "__metatable");
  lua_rawgeti(L, LUA_REGISTRYINDEX, script->anchor);
  lua_newtable(L);
  if (methods) add_functions(script, methods);
  for (int i = 0; fields[i]; i++)
    add_field(&script->fields[type - OC_KEPT_TENSOR_TYPE], L, fields[i], i);
  lua_pushcclosure(L, index, 2);
  lua_setfield(L, -2, "__index");
  oc_keep(script, type);
}

int oc_unknown_key(lua_State *L, const char *what, int key, int known) {
  known = lua_absindex(L, known);
  oc_suggestion nearest = {.given = luaL_tolstring(L, key, NULL)};
  for (lua_pushnil(L); lua_next(L, known); lua_pop(L, 1))
    if (lua_type(L, -2) == LUA_TSTRING) oc_suggest(&nearest, lua_tostring(L, -2));
  return luaL_error(L, "unknown %s '%s'%s", what, nearest.given, oc_suggestion_text(&nearest));
}

int oc_look_up(const oc_object *object, const char *owner) {
  lua_State *L = object->script->L;
  const oc_field_index *index = &object->script->fields[object->type - OC_KEPT_TENSOR_TYPE];
  const void *name = lua_topointer(L, 2);
  for (size_t slot = slot_of(name); index->names[slot]; slot = (slot + 1) % OC_FIELD_SLOTS)
    if (index->names[slot] == name) return index->positions[slot];
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(2)) == LUA_TFUNCTION) return -1;
  return oc_unknown_key(L, owner, 2, lua_upvalueindex(2));
}
