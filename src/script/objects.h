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

oc_object *oc_push_object(const oc_script *script, oc_kept type, uint32_t index, int user_values);
/* place(value) -> numbers by which ops and tensors are put in order; nothing for another value */
int oc_native_place(lua_State *L);
/* NULL if the value is no such object. Raises if it is one whose call has ended. */
const oc_object *oc_to_object(const oc_script *script, int at, oc_kept type);
const oc_object *oc_check_object(const oc_script *script, int at, oc_kept type);
/* An argument of a native function. Raises unless it is an op whose work can be asked for. */
const oc_object *oc_costed_op(lua_State *L, int at);

/* Keeps a metatable whose __index is `index`. That has two upvalues: the script, and a table from
 * each name in `fields` to its position, and from each method's name to the method. */
void oc_define_type(oc_script *script, oc_kept type, lua_CFunction index, const char *const *fields,
                    const luaL_Reg *methods, const luaL_Reg *meta);
/* For such an __index, which no rule can call with another value: its object, if that is usable. */
const oc_object *oc_indexed_object(lua_State *L);
/* Then the field's position, or -1 with the method pushed. Raises on other keys. */
int oc_look_up(const oc_object *object, const char *owner);
/* Raises "unknown WHAT 'key'", suggesting a string key of the table at `known`. */
int oc_unknown_key(lua_State *L, const char *what, int key, int known);

oc_object *oc_push_tensor(const oc_script *script, const oc_tensor *tensor, uint32_t index);
void oc_push_tensors(const oc_script *script, const oc_tensor *const *tensors, size_t count);

#endif
