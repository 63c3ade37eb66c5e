#include "script/context.h"

#include "script/loop_guard.h"

const oc_op_rules *oc_rules_for(const oc_context *context, const oc_op_type *type) {
  oc_op_rules *rules = &context->op_rules[type->id];
  if (rules->index) return rules;
  oc_script *script = context->script;
  lua_State *L = script->L;
  oc_begin_rule(script);
  oc_push_method(script, "resolve");
  lua_pushstring(L, oc_dialect_name(type->dialect));
  lua_pushstring(L, type->domain);
  lua_pushstring(L, type->name);
  lua_pushinteger(L, type->opset);
  lua_call(L, 5, 5);
  *rules = (oc_op_rules){.index = (int)lua_tointeger(L, -5),
                         .has_shape = lua_toboolean(L, -4),
                         .has_cost = lua_toboolean(L, -3),
                         .annotated = lua_toboolean(L, -2),
                         .longest_fusion = (int)lua_tointeger(L, -1)};
  lua_pop(L, 5);
  return rules;
}
