#include "script/op_object.h"

#include <assert.h>

#include "base/checked.h"
#include "script/attr_table.h"
#include "script/objects.h"

/* The first three are also the user values in which those fields are kept once made. */
enum {
  INPUTS,
  OUTPUTS,
  ATTRS,
  KEPT_FIELDS,
  TYPE = KEPT_FIELDS,
  DOMAIN,
  DIALECT,
  OPSET,
  NAME,
  OUTPUT_COUNT,
  IS_RECORD,
  SCOPE,
  DEVICE,
  HINTS,
  FIELD_COUNT
};
static const char *const members[] = {"inputs",   "outputs",   "attrs", "type",         "domain",
                                      "dialect",  "opset",     "name",  "output_count", "is_record",
                                      "scope",    "device",    "hints", "input",        "output",
                                      "producer", "consumers", "runs"};

void oc_push_op(const oc_script *script, const oc_node *node, uint32_t step) {
  oc_push_object(script, OC_KEPT_OP_TYPE, step, KEPT_FIELDS)->node = node;
}

static const oc_step *step_of(const oc_script *script, const oc_object *op) {
  if (script->call->query)
    luaL_error(script->L, "a shape rule cannot see its op's outputs or consumers");
  return &script->call->context->plan->steps.items[op->index];
}

static uint32_t operand_count(const oc_script *script, const oc_object *op, int side) {
  return side == INPUTS ? op->node->input_count : step_of(script, op)->output_count;
}

static uint32_t value_of(const oc_script *script, const oc_object *op, int side, uint32_t i) {
  const oc_step *step = step_of(script, op);
  return side == INPUTS ? oc_step_links(script->call->context->plan, step)[i]
                        : step->first_output + i;
}

static const oc_tensor *push_operand(const oc_script *script, const oc_object *op, int side,
                                     uint32_t i) {
  const oc_call *call = script->call;
  uint32_t index = i;
  const oc_tensor *tensor = NULL;
  if (call->query && op->index != OC_NONE) {
    index = OC_NONE; /* it is an input of a producer, not of the rule's own op */
    tensor = call->query->source(call->query->pass, op->node, i).tensor;
  } else if (call->query) {
    tensor = call->query->inputs[i];
  } else {
    index = value_of(script, op, side, i);
    tensor = call->context->plan->values.items[index].tensor;
  }
  oc_push_tensor(script, tensor, index)->position = i + 1;
  return tensor;
}

static void push_operands(const oc_script *script, const oc_object *op, int side) {
  uint32_t count = operand_count(script, op, side);
  lua_createtable(script->L, (int)count, 0);
  for (uint32_t i = 0; i < count; i++) {
    push_operand(script, op, side, i);
    lua_rawseti(script->L, -2, i + 1);
  }
}

static void push_attrs(const oc_script *script, const oc_node *node) {
  lua_State *L = script->L;
  const oc_context *context = script->call->context;
  if (node->attrs)
    oc_push_op_attrs(script, node->attrs);
  else
    lua_newtable(L);
  oc_push_kept(script, context->records ? OC_KEPT_RECORD_DEFAULTS : OC_KEPT_DEFAULTS);
  lua_rawgeti(L, -1, context->op_rules[node->type->id].index);
  lua_setmetatable(L, -3);
  lua_pop(L, 1);
}

static void push_kept_field(const oc_script *script, const oc_object *op, int field) {
  lua_State *L = script->L;
  if (lua_getiuservalue(L, 1, field + 1) != LUA_TNIL) return;
  if (field == ATTRS)
    push_attrs(script, op->node);
  else
    push_operands(script, op, field);
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, 1, field + 1);
}

/* A text in which equal ops differ, so the rule's result holds for this node only. */
static void push_own_text(const oc_script *script, const char *text) {
  script->call->reads->node = true;
  script->call->reads->name = true;
  lua_pushstring(script->L, text);
}

/* Equal ops share their shapes whatever their hints, so shape rules see none. */
static void push_hints(const oc_script *script, const oc_node *node) {
  if (oc_hints_of(node) && !script->call->query)
    oc_push_attr(script, oc_hints_of(node));
  else
    lua_pushnil(script->L);
}

static int op_field(lua_State *L) {
  const oc_object *op = oc_indexed_object(L);
  const oc_script *script = op->script;
  const oc_op_type *type = op->node->type;
  int field = oc_find_name(&script->op_members, L, 2);
  switch (field) {
  case INPUTS:
  case OUTPUTS:
  case ATTRS: push_kept_field(script, op, field); break;
  case TYPE: lua_pushstring(L, type->name); break;
  case DOMAIN: lua_pushstring(L, type->domain); break;
  case DIALECT: lua_pushstring(L, oc_dialect_name(type->dialect)); break;
  case OPSET: lua_pushinteger(L, type->opset); break;
  case NAME: push_own_text(script, op->node->name); break;
  case SCOPE: push_own_text(script, op->node->scope); break;
  case DEVICE: push_own_text(script, op->node->device); break;
  case OUTPUT_COUNT:
    if (!script->call->query)
      lua_pushinteger(L, operand_count(script, op, OUTPUTS));
    else
      lua_pushinteger(L, op->node->output_names ? op->node->output_count : 0);
    break;
  case HINTS: push_hints(script, op->node); break;
  case IS_RECORD: lua_pushboolean(L, script->call->context->records); break;
  case OC_NO_NAME: return oc_unknown_member(L, "op field", &script->op_members);
  default: oc_push_method_at(L, field - FIELD_COUNT); break;
  }
  return 1;
}

static int present_operand(lua_State *L, int side) {
  const oc_script *script = oc_running_script(L);
  const oc_object *op = oc_check_object(script, 1, OC_KEPT_OP_TYPE);
  lua_Integer i = luaL_checkinteger(L, 2);
  bool listed = i >= 1 && i <= operand_count(script, op, side);
  if (!listed || push_operand(script, op, side, (uint32_t)i - 1)->absent) lua_pushnil(L);
  return 1;
}

static int op_input(lua_State *L) { return present_operand(L, INPUTS); }
static int op_output(lua_State *L) { return present_operand(L, OUTPUTS); }

/* While shapes are inferred there is no plan, so an op's index is its place in its own graph. */
static int push_inferred_producer(const oc_script *script, const oc_node *node, uint32_t input) {
  const oc_shape_query *query = script->call->query;
  oc_source source = {0};
  if (query->source) source = query->source(query->pass, node, input);
  if (!source.node) return 1;
  oc_push_op(script, source.node, source.edge.node);
  lua_pushinteger(script->L, source.edge.port + 1);
  return 2;
}

static int op_producer(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_object *op = oc_check_object(script, 1, OC_KEPT_OP_TYPE);
  lua_Integer i = luaL_checkinteger(L, 2);
  script->call->reads->node = true;
  lua_pushnil(L);
  if (i < 1 || i > op->node->input_count) return 1;
  if (script->call->query) return push_inferred_producer(script, op->node, (uint32_t)i - 1);
  uint32_t value = value_of(script, op, INPUTS, (uint32_t)i - 1);
  const oc_plan *plan = script->call->context->plan;
  uint32_t producer = plan->values.items[value].producer;
  if (producer == OC_NONE) return 1;
  oc_push_op(script, plan->steps.items[producer].node, producer);
  lua_pushinteger(L, value - plan->steps.items[producer].first_output + 1);
  return 2;
}

static int op_consumers(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_step *step = step_of(script, oc_check_object(script, 1, OC_KEPT_OP_TYPE));
  lua_Integer first = luaL_optinteger(L, 2, 1);
  lua_Integer last = luaL_optinteger(L, 2, step->output_count);
  oc_plan *plan = script->call->context->plan;
  const oc_readers *readers = oc_plan_consumers(plan);
  script->call->reads->node = true;
  lua_newtable(L);
  if (first < 1 || last > step->output_count) return 1;
  const uint32_t *starts = readers->starts + step->first_output;
  lua_Integer count = 0;
  for (uint32_t i = starts[first - 1], previous = OC_NONE; i < starts[last]; i++) {
    if (readers->items[i] == previous) continue;
    previous = readers->items[i];
    oc_push_op(script, plan->steps.items[previous].node, previous);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

static int op_runs(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_object *op = oc_check_object(script, 1, OC_KEPT_OP_TYPE);
  lua_Integer times = luaL_checkinteger(L, 2);
  const char *reason = luaL_optstring(L, 3, NULL);
  if (script->call->phase != OC_ANNOTATING) return luaL_error(L, "op:runs is for annotate rules");
  luaL_argcheck(L, times >= 0, 2, "a count cannot be negative");
  oc_step *step = &script->call->context->plan->steps.items[op->index];
  step->runs = oc_multiply(script->guard, step->runs, times, "the count of runs");
  if (reason) step->guess = oc_intern_string(script->call->context->pool, reason);
  return 0;
}

static int op_equal(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_object *a = oc_to_object(script, 1, OC_KEPT_OP_TYPE);
  const oc_object *b = oc_to_object(script, 2, OC_KEPT_OP_TYPE);
  lua_pushboolean(L, a && b && a->index == b->index);
  return 1;
}

void oc_define_op_type(oc_script *script) {
  static const lua_CFunction methods[] = {op_input, op_output, op_producer, op_consumers, op_runs};
  static const luaL_Reg metamethods[] = {{"__eq", op_equal}, {NULL, NULL}};
  static_assert(OC_COUNT(members) == FIELD_COUNT + OC_COUNT(methods), "a member has no name");
  oc_define_type(script, &script->op_members,
                 &(oc_object_type){OC_KEPT_OP_TYPE, members, FIELD_COUNT, methods,
                                   OC_COUNT(methods), op_field, metamethods});
}
