/* What the ops, tensors and graphs that rules are given have in common as Lua objects. */
#ifndef OC_OBJECTS_H
#define OC_OBJECTS_H

#include "script/call.h"

/* Usable only during the call that made it. */
typedef struct oc_object {
  const oc_script *script;
  uint64_t serial;
  oc_kept type;
  /* An op's step, or OC_NONE for the op that is being shaped. A tensor's value, or while shaping
   * the input that it is, or OC_NONE if it is neither. */
  uint32_t index;
  uint32_t position; /* of a tensor among its op's inputs or outputs, from 1; else 0 */
  union {
    const oc_tensor *tensor;
    const oc_node *node;
    const oc_graph *graph;
  };
} oc_object;

static inline oc_object *oc_push_object(const oc_script *script, oc_kept type, uint32_t index,
                                        int user_values) {
  oc_object *object = lua_newuserdatauv(script->L, sizeof *object, user_values);
  *object = (oc_object){script, script->call->serial, type, index, 0, {NULL}};
  oc_push_kept(script, type);
  lua_setmetatable(script->L, -2);
  return object;
}

static inline oc_object *oc_push_tensor(const oc_script *script, const oc_tensor *tensor,
                                        uint32_t index) {
  oc_object *object = oc_push_object(script, OC_KEPT_TENSOR_TYPE, index, 0);
  object->tensor = tensor;
  return object;
}

void oc_push_tensors(const oc_script *script, const oc_tensor *const *tensors, size_t count);

/* place(value) -> numbers by which ops and tensors are put in order; nothing for another value */
int oc_native_place(lua_State *L);
/* NULL if the value is no such object. Raises if it is one whose call has ended. */
const oc_object *oc_to_object(const oc_script *script, int at, oc_kept type);
const oc_object *oc_check_object(const oc_script *script, int at, oc_kept type);
/* An argument of a native function. Raises unless it is an op whose work can be asked for. */
const oc_object *oc_costed_op(lua_State *L, int at);

typedef struct oc_object_type {
  oc_kept kept;
  const char *const *members; /* its fields, and then its methods */
  size_t field_count;
  const lua_CFunction *methods;
  size_t method_count;
  lua_CFunction index;         /* its __index */
  const luaL_Reg *metamethods; /* the others, or NULL */
} oc_object_type;

/* Keeps the metatable. The upvalues of its __index are the methods. The other functions have the
 * script. */
void oc_define_type(oc_script *script, oc_name_index *members, const oc_object_type *type);

/* Raises for an object that the running rule was not given. */
_Noreturn void oc_refuse_object(lua_State *L, const oc_script *script);

/* These three are for an __index, which no rule can call with another value than its object. */
static inline const oc_object *oc_indexed_object(lua_State *L) {
  const oc_object *object = lua_touserdata(L, 1);
  const oc_script *script = object->script;
  bool is_current = script->call && object->serial == script->call->serial && L == script->L;
  if (!is_current) oc_refuse_object(L, script);
  return object;
}

static inline void oc_push_method_at(lua_State *L, int method) {
  lua_pushvalue(L, lua_upvalueindex(1 + method));
}

/* Raises "unknown WHAT 'key'". */
int oc_unknown_member(lua_State *L, const char *what, const oc_name_index *members);

#endif
