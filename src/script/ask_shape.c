#include "script/ask_shape.h"

#include "script/constraints.h"
#include "script/fields.h"
#include "script/op_object.h"
#include "script/protected_call.h"

static void read_names(oc_shaping *out, const oc_context *context, int at) {
  lua_State *L = context->script->L;
  if (!lua_istable(L, at)) return;
  out->name_count = (uint32_t)lua_rawlen(L, at);
  out->names = OC_NEW(context->pool->arena, const char *, out->name_count);
  for (uint32_t i = 0; i < out->name_count; i++) {
    if (lua_rawgeti(L, at, i + 1) != LUA_TSTRING)
      luaL_error(L, "an output's name must be a string");
    out->names[i] = oc_intern_string(context->pool, lua_tostring(L, -1));
    lua_pop(L, 1);
  }
}

void oc_ask_shape(oc_shaping *out, oc_reads *reads, const oc_context *context,
                  const oc_shape_query *query) {
  lua_State *L = context->script->L;
  oc_call call = {.context = context,
                  .phase = OC_SHAPING,
                  .reads = reads,
                  .step = OC_NONE,
                  .query = query,
                  .shaping = out};
  int names = lua_gettop(L) + 1;
  oc_begin_call(&call, query->node);
  oc_push_kept(context->script, OC_KEPT_SHAPE);
  oc_push_kept(context->script, OC_KEPT_EVALUATOR);
  lua_pushinteger(L, context->op_rules[query->node->type->id].index);
  oc_push_op(context->script, query->node, OC_NONE);
  lua_call(L, 3, LUA_MULTRET);
  oc_reserve_stack(context->script, LUA_MINSTACK);
  int count = lua_gettop(L) - names;
  if (count > OC_MAX_OPERANDS) luaL_error(L, "more outputs than the limit of %d", OC_MAX_OPERANDS);
  read_names(out, context, names);
  out->outputs = OC_NEW(context->pool->arena, const oc_tensor *, (size_t)count);
  for (int i = 0; i < count; i++) {
    if (!lua_toboolean(L, names + 1 + i)) continue;
    out->outputs[i] = oc_check_result(&call, names + 1 + i);
    if (out->outputs[i]->rank == OC_UNKNOWN_RANK)
      oc_note_shape_of(&call, (uint32_t)i, names + 1 + i);
  }
  out->count = (uint32_t)count;
  lua_settop(L, names - 1);
  oc_end_call(&call);
}

/* ---- What a shape rule asks of a graph in an attribute ---- */

enum { GRAPH = 1, INPUTS, OPTIONS }; /* the arguments */

/* The value at the top of the stack, which is no tensor object. */
static const oc_tensor *described_argument(oc_call *call) {
  if (lua_isnil(call->context->script->L, -1)) return oc_tensor_unknown(call->context->pool);
  return oc_check_result(call, -1);
}

static void read_arguments(oc_body *body, oc_call *call) {
  const oc_script *script = call->context->script;
  oc_pool *pool = call->context->pool;
  lua_State *L = script->L;
  if (!lua_istable(L, INPUTS)) luaL_error(L, "a list of the graph's inputs expected");
  size_t count = body->graph->inputs.count;
  size_t given = lua_rawlen(L, INPUTS);
  body->argument_count = count;
  if (given > count)
    luaL_error(L, "'%s' takes %I inputs, not %I", body->graph->name, (lua_Integer)count,
               (lua_Integer)given);
  body->arguments = OC_NEW(pool->arena, const oc_tensor *, count);
  body->sources = OC_NEW(pool->arena, uint32_t, count);
  for (uint32_t i = 0; i < count; i++) {
    lua_rawgeti(L, INPUTS, i + 1);
    const oc_object *object = oc_to_object(script, -1, OC_KEPT_TENSOR_TYPE);
    body->arguments[i] = object ? object->tensor : described_argument(call);
    body->sources[i] = object ? object->index : OC_NONE;
    /* What a loop carries starts in the memory of the input at the same place. */
    if (body->sources[i] == OC_NONE && count == call->query->node->input_count)
      body->sources[i] = i;
    lua_pop(L, 1);
  }
}

/* From the table at the top of the stack. */
static void read_trips(oc_body *body, const oc_call *call) {
  lua_State *L = call->context->script->L;
  body->trip = oc_get_integer(L, "trip");
  body->open = oc_get_flag(L, "open", false);
  int64_t limit = oc_get_integer(L, "limit");
  bool is_input = limit >= 1 && limit <= call->query->node->input_count;
  body->limit = is_input ? (uint32_t)limit - 1 : OC_NONE;
  /* After the first trip, a tensor that has changed its size has left its first memory. */
  for (size_t i = 0; body->trip > 1 && i < body->argument_count; i++) {
    if (body->sources[i] == OC_NONE) continue;
    const oc_tensor *first = oc_tensor_assumed(call->query->inputs[body->sources[i]]);
    if (first->elements != oc_tensor_assumed(body->arguments[i])->elements)
      body->sources[i] = OC_NONE;
  }
}

/* The options of ctx:enter. */
static void read_entry_options(oc_body *body, const oc_call *call) {
  lua_State *L = call->context->script->L;
  if (lua_isnoneornil(L, OPTIONS)) return;
  luaL_checktype(L, OPTIONS, LUA_TTABLE);
  int whole = 1;
  if (lua_getfield(L, OPTIONS, "times") != LUA_TNIL) body->times = lua_tointegerx(L, -1, &whole);
  if (!whole || body->times < 0) luaL_error(L, "'times' must be a whole number, 0 or more");
  if (lua_getfield(L, OPTIONS, "guess") == LUA_TSTRING)
    body->guess = oc_intern_string(call->context->pool, lua_tostring(L, -1));
  lua_pushvalue(L, OPTIONS);
  body->alternative = oc_get_flag(L, "alternative", false);
  body->returns = oc_get_flag(L, "returns", false) && !body->alternative;
  read_trips(body, call);
}

typedef struct inference {
  const oc_shape_query *query;
  oc_body *body;
} inference;

static void infer_body(void *argument) {
  const inference *job = argument;
  job->query->infer(job->query, job->body);
}

typedef enum purpose { INFER, TRY, DIGEST, ENTER } purpose;

static int infer(lua_State *L, purpose why) {
  oc_call *call = oc_shaping_call(L);
  oc_script *script = call->context->script;
  oc_body body = {.graph = oc_check_object(script, GRAPH, OC_KEPT_GRAPH_TYPE)->graph, .times = 1};
  read_arguments(&body, call);
  body.optional = why == DIGEST;
  if (why == ENTER) read_entry_options(&body, call);
  opcost_status status =
      oc_nested_protected_call(script, infer_body, &(inference){call->query, &body});
  bool may_fail = why == TRY || why == DIGEST;
  bool forgiven = may_fail && status == OPCOST_ERROR_RULE && !script->exhausted;
  if (status != OPCOST_OK && !forgiven)
    oc_fail_within(script->guard, "in '%s': ", body.graph->name);
  script->located = false;
  if (!body.instance) return 0;
  if (why == ENTER) *OC_PUSH(call->context->pool->arena, call->shaping->bodies) = body;
  if (why == DIGEST)
    lua_pushinteger(L, (lua_Integer)body.digest);
  else
    oc_push_tensors(script, body.results, body.result_count);
  return 1;
}

int oc_native_infer(lua_State *L) { return infer(L, INFER); }
int oc_native_try(lua_State *L) { return infer(L, TRY); }
int oc_native_digest(lua_State *L) { return infer(L, DIGEST); }
int oc_native_enter(lua_State *L) { return infer(L, ENTER); }
