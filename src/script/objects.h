/* The ops, tensors and graphs that rules are given, and the call that they belong to. */
#ifndef OC_OBJECTS_H
#define OC_OBJECTS_H

#include "script/rules.h"

typedef enum oc_phase { OC_SHAPING, OC_ANNOTATING, OC_COSTING, OC_FUSING } oc_phase;

typedef struct oc_call {
  const oc_context *context;
  oc_phase phase;
  uint64_t serial;
  oc_reads *reads;
  uint32_t step;               /* unless shaping */
  const oc_shape_query *query; /* while shaping */
  oc_shaping *shaping;
  OC_LIST(int64_t) variables;     /* of the inputs, sorted; listed when first needed */
  const oc_device *record_device; /* of an op record that has its own; made when first needed */
} oc_call;

/* Calls do not nest, but for an oc_nested_protected_call() between them. */
void oc_begin_call(oc_call *call, const oc_node *node);
void oc_end_call(const oc_call *call);

/* Usable only during the call that made it. */
typedef struct oc_object {
  const oc_script *script;
  uint64_t serial;
  oc_kept type;
  /* Of an op, its step. Of a tensor, its value, or while shaping the input that it is. Or OC_NONE.
   */
  uint32_t index;
  uint32_t position; /* of a tensor among its op's inputs or outputs, from 1; else 0 */
  union {
    const oc_tensor *tensor;
    const oc_node *node;
    const oc_graph *graph;
  };
} oc_object;

oc_object *oc_push_object(const oc_script *script, oc_kept type, uint32_t index, int user_values);
/* NULL if the value is no such object. Raises if it is one whose call has ended. */
const oc_object *oc_to_object(const oc_script *script, int at, oc_kept type);
const oc_object *oc_check_object(const oc_script *script, int at, oc_kept type);

/* The script that a C function has as its first upvalue. Raises unless a rule is running. */
oc_script *oc_running_script(lua_State *L);

/* Keeps a metatable whose __index is `index`. That has two upvalues: the script, and a table from
 * each name in `fields` to its position, and from each method's name to the method. */
void oc_define_type(const oc_script *script, oc_kept type, lua_CFunction index,
                    const char *const *fields, const luaL_Reg *methods, const luaL_Reg *meta);
/* For such an __index: the field's position, or -1 with the method pushed. Raises on other keys. */
int oc_look_up(lua_State *L, const char *owner);
/* Raises "unknown WHAT 'key'", suggesting a string key of the table at `known`. */
int oc_unknown_key(lua_State *L, const char *what, int key, int known);

void oc_define_dtypes(const oc_script *script);
void oc_define_tensor_type(const oc_script *script);
void oc_define_op_type(const oc_script *script);
void oc_define_graph_type(const oc_script *script);
void oc_define_work_fields(const oc_script *script);

oc_object *oc_push_tensor(const oc_script *script, const oc_tensor *tensor, uint32_t index);
void oc_push_tensors(const oc_script *script, const oc_tensor *const *tensors, size_t count);
void oc_push_op(const oc_script *script, const oc_node *node, uint32_t step);

/* Fills `work` from the table at the top of the stack. */
void oc_read_work(oc_work *work, const oc_call *call);

/* Functions of the `native` module that belong to a call. */
int oc_native_infer(lua_State *L);
int oc_native_try(lua_State *L);
int oc_native_enter(lua_State *L);
int oc_native_equate(lua_State *L);

#endif
