#include "script/ask_cost.h"

#include <string.h>

#include "script/cost_rules.h"
#include "script/op_object.h"
#include "script/work_table.h"

static const char *intern_credit(const oc_call *call, const oc_node *node) {
  oc_op_rules *rules = &call->context->op_rules[node->type->id];
  if (!call->credit) return NULL;
  if (call->credit != rules->credit) {
    rules->interned_credit = oc_intern_string(call->context->pool, call->credit);
    rules->credit = call->credit;
  }
  return rules->interned_credit;
}

void oc_ask_cost(oc_work *out, oc_reads *reads, const oc_context *context, uint32_t step,
                 int trace) {
  oc_script *script = context->script;
  lua_State *L = script->L;
  const oc_node *node = context->plan->steps.items[step].node;
  oc_call call = {
      .context = context, .phase = OC_COSTING, .reads = reads, .step = step, .traced = trace != 0};
  if (trace) {
    lua_pushvalue(L, trace);
    oc_keep(script, OC_KEPT_TRACE);
  }
  int top = lua_gettop(L);
  oc_begin_call(&call, node);
  oc_push_op(script, node, step);
  oc_push_work(&call, node, top + 1);
  oc_note_layer(reads, call.credited_layer);
  out->rule = intern_credit(&call, node);
  oc_read_work(out, &call);
  out->unruled = out->reason && strcmp(out->reason, OC_NO_COST_RULE) == 0;
  lua_settop(L, top);
  oc_end_call(&call);
}

static void annotate_step(oc_reads *reads, const oc_context *context, uint32_t step, int notes) {
  lua_State *L = context->script->L;
  oc_call call = {.context = context, .phase = OC_ANNOTATING, .reads = reads, .step = step};
  const oc_node *node = context->plan->steps.items[step].node;
  oc_begin_call(&call, node);
  oc_push_method(context->script, "annotate");
  lua_pushinteger(L, context->op_rules[node->type->id].index);
  oc_push_op(context->script, node, step);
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
