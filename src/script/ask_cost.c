#include "script/ask_cost.h"

#include "script/op_object.h"
#include "script/work_table.h"

/* With the evaluator's function pushed: begins the call, and pushes the op type's index. */
static const oc_node *begin(oc_call *call) {
  const oc_node *node = call->context->plan->steps.items[call->step].node;
  oc_begin_call(call, node);
  lua_pushinteger(call->context->script->L, call->context->op_rules[node->type->id].index);
  return node;
}

static const char *rule_at(const oc_context *context, int at) {
  const char *where = lua_tostring(context->script->L, at);
  return where ? oc_intern_string(context->pool, where) : NULL;
}

void oc_ask_cost(oc_work *out, oc_reads *reads, const oc_context *context, uint32_t step,
                 int trace) {
  lua_State *L = context->script->L;
  oc_call call = {.context = context, .phase = OC_COSTING, .reads = reads, .step = step};
  oc_push_kept(context->script, OC_KEPT_COST);
  oc_push_kept(context->script, OC_KEPT_EVALUATOR);
  oc_push_op(context->script, begin(&call), step);
  if (trace) lua_pushvalue(L, trace);
  lua_call(L, trace ? 4 : 3, 4);
  out->rule = rule_at(context, -3);
  out->unruled = lua_toboolean(L, -2);
  oc_note_layer(reads, lua_tointeger(L, -1));
  lua_pop(L, 3);
  oc_read_work(out, &call);
  lua_pop(L, 1);
  oc_end_call(&call);
}

static void annotate_step(oc_reads *reads, const oc_context *context, uint32_t step, int notes) {
  lua_State *L = context->script->L;
  oc_call call = {.context = context, .phase = OC_ANNOTATING, .reads = reads, .step = step};
  oc_push_method(context->script, "annotate");
  oc_push_op(context->script, begin(&call), step);
  lua_pushvalue(L, notes);
  lua_pushlightuserdata(L, (void *)context->plan->steps.items[step].frame);
  lua_call(L, 5, 0);
  oc_end_call(&call);
}

void oc_annotate(oc_reads *reads, const oc_context *context) {
  lua_State *L = context->script->L;
  lua_newtable(L);
  for (uint32_t i = 0; i < context->plan->steps.count; i++)
    if (context->op_rules[context->plan->steps.items[i].node->type->id].annotated)
      annotate_step(reads, context, i, lua_gettop(L));
  lua_pop(L, 1);
}
