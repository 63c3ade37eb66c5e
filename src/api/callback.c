/* A host's C function as a cost rule. */
#include "api/engine.h"
#include "api/host_values.h"
#include "script/fields.h"
#include "script/objects.h"

typedef struct callback {
  opcost_rule rule;
  void *data;
  opcost_engine *engine;
  const char *op;
} callback;

/* Returns the bytes of the operands, which count as measured. */
static int64_t lend_operands(opcost_tensor *out, oc_arena *arena, const oc_call *call,
                             const oc_step *step, bool inputs) {
  const oc_plan *plan = call->context->plan;
  int64_t bytes = 0;
  for (uint32_t i = 0; i < (inputs ? step->node->input_count : step->output_count); i++) {
    const oc_tensor *tensor =
        plan->values.items[inputs ? oc_step_links(plan, step)[i] : step->first_output + i].tensor;
    out[i] = oc_tensor_for_host(arena, tensor);
    bytes =
        oc_add(arena->guard, bytes, oc_bytes(arena->guard, &call->context->policy.sizing, tensor));
    call->reads->unknown |= !tensor->known;
  }
  return bytes;
}

static void push_work(lua_State *L, const opcost_work *work) {
  lua_createtable(L, 0, 8);
  oc_set_integer(L, "macs", work->macs);
  oc_set_integer(L, "ops", work->ops);
  oc_set_integer(L, "read", work->read_bytes);
  oc_set_integer(L, "written", work->written_bytes);
  oc_set_number(L, "compute_efficiency", work->compute_efficiency);
  oc_set_number(L, "memory_efficiency", work->memory_efficiency);
  if (work->time_ns >= 0) oc_set_integer(L, "time_ns", work->time_ns);
  oc_set_text(L, "family", work->family);
  oc_set_text(L, "inaccurate", work->inaccurate);
}

static int run_callback(lua_State *L) {
  oc_script *script = oc_running_script(L);
  const callback *c = lua_touserdata(L, lua_upvalueindex(2));
  const oc_step *step =
      &script->call->context->plan->steps.items[oc_check_object(script, 1, OC_KEPT_OP_TYPE)->index];
  const oc_op_type *type = step->node->type;
  oc_arena *arena = oc_arena_child(&script->scratch);
  opcost_tensor *inputs = OC_NEW(arena, opcost_tensor, step->node->input_count);
  opcost_tensor *outputs = OC_NEW(arena, opcost_tensor, step->output_count);
  opcost_op op = {type->name,         *type->domain ? type->domain : NULL,
                  type->dialect,      type->opset,
                  .inputs = inputs,   .input_count = step->node->input_count,
                  .outputs = outputs, .output_count = step->output_count};
  opcost_work work = {.compute_efficiency = 1, .memory_efficiency = 1, .time_ns = -1};
  work.read_bytes = lend_operands(inputs, arena, script->call, step, true);
  work.written_bytes = lend_operands(outputs, arena, script->call, step, false);
  oc_attrs_for_host(&op, arena, step->node->attrs);
  opcost_verdict verdict = c->rule(&work, &op, c->data);
  if (verdict == OPCOST_RULE_DONE)
    push_work(L, &work);
  else if (verdict != OPCOST_RULE_PASS)
    oc_fail(script->guard, OPCOST_ERROR_RULE, "%s",
            work.inaccurate ? work.inaccurate : "the callback failed");
  oc_arena_free(arena);
  return verdict == OPCOST_RULE_DONE;
}

static void add_callback(void *argument) {
  const callback *c = argument;
  const oc_script *script = c->engine->script;
  lua_State *L = script->L;
  if (!c->rule || !c->op)
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "a callback needs an op and a function");
  oc_engine_forget_settings(c->engine);
  oc_push_field(script, OC_KEPT_RUNTIME, "add_callback");
  lua_pushstring(L, c->op);
  lua_rawgeti(L, LUA_REGISTRYINDEX, script->anchor);
  *(callback *)lua_newuserdatauv(L, sizeof *c, 0) = *c;
  lua_pushcclosure(L, run_callback, 2);
  lua_call(L, 2, 0);
}

opcost_status opcost_engine_add_callback(opcost_engine *engine, const char *op, opcost_rule rule,
                                         void *data) {
  return oc_engine_call(engine, NULL, add_callback, &(callback){rule, data, engine, op});
}
