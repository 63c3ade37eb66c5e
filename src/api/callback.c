/* A host's C function as a cost rule. */
#include "api/engine.h"
#include "api/full_work.h"
#include "api/host_values.h"
#include "script/fields.h"
#include "script/objects.h"

/* It has one of the two functions. */
typedef struct callback {
  opcost_rule rule;
  opcost_adjuster adjuster;
  void *data;
} callback;

/* Adds the value's size to *bytes. The callback counts as having measured it. */
static opcost_tensor view_operand(int64_t *bytes, oc_arena *arena, const oc_call *call,
                                  uint32_t value) {
  const oc_tensor *tensor = call->context->plan->values.items[value].tensor;
  int64_t size = oc_bytes(arena->guard, &call->context->policy.sizing, tensor);
  *bytes = oc_add(arena->guard, *bytes, size, "the size of the operands");
  call->reads->unknown |= !tensor->known;
  return oc_tensor_for_host(arena, tensor);
}

/* Also adds the operands' sizes to the work's traffic. */
static opcost_op view_op(opcost_work *work, oc_arena *arena, const oc_call *call,
                         const oc_step *step) {
  const oc_node *node = step->node;
  const uint32_t *links = oc_step_links(call->context->plan, step);
  opcost_tensor *inputs = OC_NEW(arena, opcost_tensor, node->input_count);
  for (uint32_t i = 0; i < node->input_count; i++)
    inputs[i] = view_operand(&work->read_bytes, arena, call, links[i]);
  opcost_tensor *outputs = OC_NEW(arena, opcost_tensor, step->output_count);
  for (uint32_t i = 0; i < step->output_count; i++)
    outputs[i] = view_operand(&work->written_bytes, arena, call, step->first_output + i);

  opcost_op op = {.type = node->type->name,
                  .domain = *node->type->domain ? node->type->domain : NULL,
                  .dialect = node->type->dialect,
                  .opset = node->type->opset,
                  .inputs = inputs,
                  .input_count = node->input_count,
                  .outputs = outputs,
                  .output_count = step->output_count};
  oc_attrs_for_host(&op, arena, node->attrs);
  return op;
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

/* Returns whether there is work. */
static bool accept(const oc_script *script, opcost_verdict verdict, const char *message) {
  if (verdict != OPCOST_RULE_DONE && verdict != OPCOST_RULE_PASS)
    oc_fail(script->guard, OPCOST_ERROR_RULE, "%s", message ? message : "the callback failed");
  return verdict == OPCOST_RULE_DONE;
}

/* The work of the layers below is at the top of the stack, and is changed there. */
static bool run_adjuster(const oc_script *script, oc_arena *arena, const callback *c,
                         const opcost_op *op, uint32_t step) {
  opcost_full_work before = oc_view_full_work(arena, script->call, step);
  opcost_full_work given = oc_view_full_work(arena, script->call, step);
  opcost_full_work work = given;
  opcost_verdict verdict = c->adjuster(&work, op, c->data);
  bool has_message = verdict != OPCOST_RULE_FAILED || work.inaccurate != given.inaccurate;
  if (!accept(script, verdict, has_message ? work.inaccurate : NULL)) return false;
  work.inputs = given.inputs;
  work.outputs = given.outputs;
  oc_put_changed_work(script->L, op, &before, &work);
  return true;
}

static bool run_rule(const oc_script *script, const callback *c, const opcost_op *op,
                     opcost_work *work) {
  opcost_verdict verdict = c->rule(work, op, c->data);
  if (!accept(script, verdict, work->inaccurate)) return false;
  push_work(script->L, work);
  return true;
}

/* Its arguments are the op and, for an adjuster, the work of the layers below. */
static int run_callback(lua_State *L) {
  oc_script *script = oc_running_script(L);
  const callback *c = lua_touserdata(L, lua_upvalueindex(2));
  uint32_t index = oc_check_object(script, 1, OC_KEPT_OP_TYPE)->index;
  const oc_step *step = &script->call->context->plan->steps.items[index];
  oc_arena *arena = oc_arena_child(&script->scratch);
  opcost_work work = {.compute_efficiency = 1, .memory_efficiency = 1, .time_ns = -1};
  bool had_unknown = script->call->reads->unknown;
  opcost_op op = view_op(&work, arena, script->call, step);
  bool has_work =
      c->adjuster ? run_adjuster(script, arena, c, &op, index) : run_rule(script, c, &op, &work);
  if (!has_work) script->call->reads->unknown = had_unknown; /* no figure depends on what it saw */
  oc_arena_free(arena);
  return has_work;
}

typedef struct request {
  opcost_engine *engine;
  const char *op;
  callback callback;
} request;

/* Pushes a function of the runtime, the op, and a text that stands for the callback. */
static void begin_request(const request *job, const char *function) {
  const oc_script *script = job->engine->script;
  if (!job->op || (!job->callback.rule && !job->callback.adjuster))
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT, "a callback needs an op and a function");
  oc_engine_forget_settings(job->engine);
  oc_push_field(script, OC_KEPT_RUNTIME, function);
  lua_pushstring(script->L, job->op);
  lua_pushlstring(script->L, (const char *)&job->callback, sizeof job->callback);
}

static void add_callback(void *argument) {
  const request *job = argument;
  const oc_script *script = job->engine->script;
  lua_State *L = script->L;
  begin_request(job, "add_callback");
  lua_rawgeti(L, LUA_REGISTRYINDEX, script->anchor);
  *(callback *)lua_newuserdatauv(L, sizeof(callback), 0) = job->callback;
  lua_pushcclosure(L, run_callback, 2);
  lua_pushboolean(L, job->callback.adjuster != NULL);
  lua_call(L, 4, 0);
}

static void remove_callback(void *argument) {
  const request *job = argument;
  begin_request(job, "remove_callback");
  lua_call(job->engine->script->L, 2, 0);
}

static opcost_status change(opcost_engine *engine, void (*body)(void *), const char *op,
                            callback which) {
  return oc_engine_call(engine, NULL, body, &(request){engine, op, which});
}

opcost_status opcost_engine_add_callback(opcost_engine *engine, const char *op, opcost_rule rule,
                                         void *data) {
  return change(engine, add_callback, op, (callback){.rule = rule, .data = data});
}

opcost_status opcost_engine_add_adjuster(opcost_engine *engine, const char *op,
                                         opcost_adjuster rule, void *data) {
  return change(engine, add_callback, op, (callback){.adjuster = rule, .data = data});
}

opcost_status opcost_engine_remove_callback(opcost_engine *engine, const char *op, opcost_rule rule,
                                            void *data) {
  return change(engine, remove_callback, op, (callback){.rule = rule, .data = data});
}

opcost_status opcost_engine_remove_adjuster(opcost_engine *engine, const char *op,
                                            opcost_adjuster rule, void *data) {
  return change(engine, remove_callback, op, (callback){.adjuster = rule, .data = data});
}
