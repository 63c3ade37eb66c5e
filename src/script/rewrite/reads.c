/* Looking at the graph: its lists, and the fields of its nodes and tensors. */
#include "base/checked.h"
#include "script/attr_table.h"
#include "script/call.h"
#include "script/cost_rules.h"
#include "script/description.h"
#include "script/fields.h"
#include "script/op_object.h"
#include "script/rewrite/editing.h"
#include "script/rewrite/natives.h"

static void append_number(lua_State *L, uint32_t number) {
  lua_pushinteger(L, number);
  oc_append(L);
}

static void push_number_or_nil(lua_State *L, uint32_t number) {
  if (number == OC_NONE)
    lua_pushnil(L);
  else
    lua_pushinteger(L, number);
}

static void append_ops(lua_State *L, const oc_draft *draft, uint32_t body);

static void append_inner_ops(lua_State *L, const oc_draft *draft, const oc_draft_node *owner) {
  for (uint32_t i = 0; i < owner->body_count; i++) append_ops(L, draft, owner->first_body + i);
}

/* As in a report, the nodes of a body come before its owner. */
static void append_ops(lua_State *L, const oc_draft *draft, uint32_t body) {
  for (uint32_t index = draft->bodies.items[body].nodes.first; index != OC_NONE;) {
    const oc_draft_node *node = oc_draft_node_at(draft, index);
    append_inner_ops(L, draft, node);
    if (oc_is_op(&node->node)) append_number(L, index);
    index = node->among.next;
  }
}

/* nodes() -> nodes */
static int list_nodes(lua_State *L) {
  const oc_draft *draft = oc_editing_of(L)->draft;
  lua_newtable(L);
  append_ops(L, draft, OC_DRAFT_MAIN);
  return 1;
}

/* inputs() -> tensors */
static int list_inputs(lua_State *L) {
  const oc_draft *draft = oc_editing_of(L)->draft;
  const oc_draft_body *main = &draft->bodies.items[OC_DRAFT_MAIN];
  lua_newtable(L);
  for (size_t i = 0; i < main->inputs.count; i++) {
    const oc_draft_node *input = oc_draft_node_at(draft, main->inputs.items[i]);
    if (!input->removed) append_number(L, input->first_output);
  }
  return 1;
}

/* outputs() -> tensors */
static int list_outputs(lua_State *L) {
  const oc_draft *draft = oc_editing_of(L)->draft;
  const oc_draft_body *main = &draft->bodies.items[OC_DRAFT_MAIN];
  lua_newtable(L);
  for (size_t i = 0; i < main->outputs.count; i++)
    append_number(L, draft->uses.items[main->outputs.items[i].use].tensor);
  return 1;
}

/* parameters() -> tensors */
static int list_parameters(lua_State *L) {
  const oc_draft *draft = oc_editing_of(L)->draft;
  lua_newtable(L);
  for (uint32_t i = 0; i < draft->tensors.count; i++) {
    const oc_draft_tensor *tensor = &draft->tensors.items[i];
    if (tensor->parameter && !oc_draft_node_at(draft, tensor->node)->removed) append_number(L, i);
  }
  return 1;
}

/* uses(tensor) -> uses */
static int list_uses(lua_State *L) {
  const oc_draft *draft = oc_editing_of(L)->draft;
  const oc_draft_tensor *tensor = &draft->tensors.items[oc_check_draft_tensor(L, draft, 1)];
  lua_newtable(L);
  for (uint32_t use = tensor->uses.first; use != OC_NONE; use = draft->uses.items[use].among.next)
    append_number(L, use);
  return 1;
}

/* input(node, position) -> a tensor, or nil past the last */
static int input_at(lua_State *L) {
  const oc_draft *draft = oc_editing_of(L)->draft;
  const oc_draft_node *node = oc_draft_node_at(draft, oc_check_draft_node(L, draft, 1));
  lua_Integer position = luaL_checkinteger(L, 2);
  if (position < 1 || position > node->node.input_count) return 0;
  lua_pushinteger(L, oc_draft_input(draft, node, (uint32_t)position - 1));
  return 1;
}

/* output(node, position) -> a tensor, or nil past the last */
static int output_at(lua_State *L) {
  const oc_draft *draft = oc_editing_of(L)->draft;
  const oc_draft_node *node = oc_draft_node_at(draft, oc_check_draft_node(L, draft, 1));
  lua_Integer position = luaL_checkinteger(L, 2);
  if (position < 1 || position > node->node.output_count) return 0;
  lua_pushinteger(L, node->first_output + position - 1);
  return 1;
}

/* inputs_of(node) -> tensors */
static int list_inputs_of(lua_State *L) {
  const oc_draft *draft = oc_editing_of(L)->draft;
  const oc_draft_node *node = oc_draft_node_at(draft, oc_check_draft_node(L, draft, 1));
  lua_createtable(L, (int)node->node.input_count, 0);
  for (uint32_t i = 0; i < node->node.input_count; i++)
    append_number(L, oc_draft_input(draft, node, i));
  return 1;
}

/* outputs_of(node) -> tensors */
static int list_outputs_of(lua_State *L) {
  const oc_draft *draft = oc_editing_of(L)->draft;
  const oc_draft_node *node = oc_draft_node_at(draft, oc_check_draft_node(L, draft, 1));
  lua_createtable(L, (int)node->node.output_count, 0);
  for (uint32_t i = 0; i < node->node.output_count; i++) append_number(L, node->first_output + i);
  return 1;
}

/* with_work(node, fn) -> fn(op, work), which runs as a cost rule does */
static int with_work(lua_State *L) {
  const oc_editing *editing = oc_editing_of(L);
  const oc_draft *draft = editing->draft;
  oc_script *script = editing->context->script;
  uint32_t step = oc_draft_node_at(draft, oc_check_draft_node(L, draft, 1))->step;
  luaL_argcheck(L, step != OC_NONE, 1, "an added node has no work yet");
  const oc_node *node = editing->context->plan->steps.items[step].node;
  oc_reads reads = {0};
  oc_call call = {.context = editing->context, .phase = OC_COSTING, .reads = &reads, .step = step};
  int64_t instructions = script->instructions;

  lua_settop(L, 2);
  oc_begin_call(&call, node);
  oc_push_op(script, node, step);
  oc_push_work(&call, node, 3);
  lua_copy(L, -1, 4);
  lua_settop(L, 4);
  lua_call(L, 2, 1);
  oc_end_call(&call);
  script->instructions += instructions;
  return 1;
}

/* clang-format off */
#define NODE_FIELDS(X)                                                                             \
  X(name) X(type) X(domain) X(dialect) X(opset) X(scope) X(device) X(attrs) X(removed) X(owner)    \
  X(inner) X(result) X(phase) X(origin) X(runs) X(stream) X(body)
#define TENSOR_FIELDS(X)                                                                           \
  X(name) X(dtype) X(shape) X(rank) X(known) X(value) X(holds) X(elements) X(bytes) X(bits)        \
  X(absent) X(weight) X(parameter) X(producer) X(consumers) X(sole_consumer) X(is_output)       \
  X(is_argument) X(is_read) X(outer) X(body) X(no_gradient) X(assumed_shape)
/* clang-format on */
#define AS_NODE_FIELD(name) NODE_##name,
#define AS_TENSOR_FIELD(name) TENSOR_##name,
#define AS_TEXT(name) #name,
typedef enum node_field { NODE_FIELDS(AS_NODE_FIELD) } node_field;
typedef enum tensor_field { TENSOR_FIELDS(AS_TENSOR_FIELD) } tensor_field;
static const char *const node_field_names[] = {NODE_FIELDS(AS_TEXT) NULL};
static const char *const tensor_field_names[] = {TENSOR_FIELDS(AS_TEXT) NULL};

static void push_attrs(const oc_script *script, const oc_attr *attrs) {
  if (attrs)
    oc_push_attr(script, attrs);
  else
    lua_newtable(script->L);
}

/* With the trips of the loops around it. A branch counts as taken. */
static int64_t count_runs(const oc_editing *editing, uint32_t index) {
  oc_guard *guard = editing->context->script->guard;
  int64_t runs = 1;
  while (index != OC_NONE) {
    const oc_step *step = &editing->context->plan->steps.items[index];
    runs = oc_multiply(guard, runs, step->runs, "the count of runs");
    runs = oc_multiply(guard, runs, step->frame->times, "the count of runs");
    index = step->frame->owner;
  }
  return runs;
}

/* Each getter's second upvalue is its field. */
static int get_node_field(lua_State *L) {
  const oc_editing *editing = oc_editing_of(L);
  const oc_draft *draft = editing->draft;
  uint32_t index = oc_check_draft_node(L, draft, 1);
  const oc_draft_node *it = oc_draft_node_at(draft, index);
  const oc_node *node = &it->node;
  luaL_argcheck(L, oc_is_op(node), 1, "not an op");
  switch ((node_field)lua_tointeger(L, lua_upvalueindex(2))) {
  case NODE_name: lua_pushstring(L, oc_draft_node_name(draft->arena, draft, index)); break;
  case NODE_type: lua_pushstring(L, node->type->name); break;
  case NODE_domain: lua_pushstring(L, node->type->domain); break;
  case NODE_dialect: lua_pushstring(L, oc_dialect_name(node->type->dialect)); break;
  case NODE_opset: lua_pushinteger(L, node->type->opset); break;
  case NODE_scope: lua_pushstring(L, node->scope); break;
  case NODE_device: lua_pushstring(L, node->device); break;
  case NODE_phase: lua_pushstring(L, it->extra.phase); break;
  case NODE_origin: lua_pushstring(L, it->extra.origin); break;
  case NODE_runs:
    if (it->step == OC_NONE) return 0;
    lua_pushinteger(L, count_runs(editing, it->step));
    break;
  case NODE_stream: lua_pushstring(L, it->extra.stream); break;
  case NODE_attrs: push_attrs(editing->context->script, node->attrs); break;
  case NODE_removed: lua_pushboolean(L, it->removed); break;
  case NODE_owner: push_number_or_nil(L, draft->bodies.items[it->body].owner); break;
  case NODE_body: lua_pushinteger(L, it->body); break;
  case NODE_inner:
    lua_newtable(L);
    append_inner_ops(L, draft, it);
    break;
  case NODE_result:
    push_number_or_nil(L, it->step == OC_NONE ? OC_NONE : editing->results[it->step]);
    break;
  }
  return 1;
}

static uint32_t producing_op(const oc_draft *draft, const oc_draft_tensor *tensor) {
  if (tensor->node == OC_NONE) return OC_NONE;
  return oc_is_op(&oc_draft_node_at(draft, tensor->node)->node) ? tensor->node : OC_NONE;
}

/* A node that reads the tensor twice is listed twice. */
static void push_consumers(lua_State *L, const oc_draft *draft, const oc_draft_tensor *tensor) {
  lua_newtable(L);
  for (uint32_t use = tensor->uses.first; use != OC_NONE; use = draft->uses.items[use].among.next)
    if (draft->uses.items[use].node != OC_NONE) append_number(L, draft->uses.items[use].node);
}

/* The node that has every use of the tensor, or OC_NONE. */
static uint32_t sole_consumer(const oc_draft *draft, const oc_draft_tensor *tensor) {
  if (tensor->uses.first == OC_NONE) return OC_NONE;
  uint32_t node = draft->uses.items[tensor->uses.first].node;
  for (uint32_t use = tensor->uses.first; use != OC_NONE; use = draft->uses.items[use].among.next)
    if (draft->uses.items[use].node != node) return OC_NONE;
  return node;
}

static int push_held(const oc_script *script, const oc_tensor *type) {
  if (!type->held_count) return 0;
  oc_push_description(script, type);
  lua_getfield(script->L, -1, "holds");
  return 1;
}

static int get_tensor_field(lua_State *L) {
  const oc_editing *editing = oc_editing_of(L);
  const oc_draft *draft = editing->draft;
  const oc_script *script = editing->context->script;
  const oc_sizing *sizing = &editing->context->policy.sizing;
  uint32_t index = oc_check_draft_tensor(L, draft, 1);
  const oc_draft_tensor *tensor = &draft->tensors.items[index];
  const oc_tensor *type = tensor->type;
  const oc_draft_node *source = NULL; /* an absent operand has none */
  if (tensor->node != OC_NONE) source = oc_draft_node_at(draft, tensor->node);
  switch ((tensor_field)lua_tointeger(L, lua_upvalueindex(2))) {
  case TENSOR_name: lua_pushstring(L, oc_draft_tensor_name(draft->arena, draft, index)); break;
  case TENSOR_dtype: oc_push_dtype(script, type->dtype); break;
  case TENSOR_shape: oc_push_shape(L, type); break;
  case TENSOR_assumed_shape: oc_push_shape(L, oc_tensor_assumed(type)); break;
  case TENSOR_rank:
    if (type->rank == OC_UNKNOWN_RANK) return 0;
    lua_pushinteger(L, type->rank);
    break;
  case TENSOR_known: lua_pushboolean(L, type->known); break;
  case TENSOR_value:
    if (!type->value_known) return 0;
    oc_push_value(L, type);
    break;
  case TENSOR_holds: return push_held(script, type);
  case TENSOR_elements: lua_pushinteger(L, oc_elements(script->guard, sizing, type)); break;
  case TENSOR_bytes: lua_pushinteger(L, oc_bytes(script->guard, sizing, type)); break;
  case TENSOR_bits: lua_pushinteger(L, sizing->bits[type->dtype]); break;
  case TENSOR_absent: lua_pushboolean(L, type->absent); break;
  case TENSOR_weight: lua_pushboolean(L, tensor->weight); break;
  case TENSOR_parameter: lua_pushboolean(L, tensor->parameter); break;
  case TENSOR_producer: push_number_or_nil(L, producing_op(draft, tensor)); break;
  case TENSOR_consumers: push_consumers(L, draft, tensor); break;
  case TENSOR_sole_consumer: push_number_or_nil(L, sole_consumer(draft, tensor)); break;
  case TENSOR_outer:
    if (tensor->outer == OC_DRAFT_ABSENT) return 0;
    lua_pushinteger(L, tensor->outer);
    break;
  case TENSOR_body: lua_pushinteger(L, source ? source->body : OC_DRAFT_MAIN); break;
  case TENSOR_no_gradient: lua_pushboolean(L, source && source->node.no_gradient); break;
  case TENSOR_is_read: lua_pushboolean(L, tensor->uses.first != OC_NONE); break;
  case TENSOR_is_output: lua_pushboolean(L, tensor->output_uses > 0); break;
  case TENSOR_is_argument: lua_pushboolean(L, oc_draft_is_argument(draft, index)); break;
  }
  return 1;
}

/* Pushes a table with a getter for each name. */
static void push_getters(lua_State *L, int run, lua_CFunction getter, const char *const *names) {
  lua_newtable(L);
  for (int i = 0; names[i]; i++) {
    lua_pushvalue(L, run);
    lua_pushinteger(L, i);
    lua_pushcclosure(L, getter, 2);
    lua_setfield(L, -2, names[i]);
  }
}

enum { GETTERS = 1, NUMBERS, ON_UNKNOWN };

/* (object, key) -> getters[key](numbers[object]) */
static int get_object_field(lua_State *L) {
  lua_pushvalue(L, 2);
  if (lua_rawget(L, lua_upvalueindex(GETTERS)) == LUA_TNIL) {
    lua_pushvalue(L, lua_upvalueindex(ON_UNKNOWN));
    lua_pushvalue(L, 2);
  } else {
    lua_pushvalue(L, 1);
    lua_rawget(L, lua_upvalueindex(NUMBERS));
  }
  lua_call(L, 1, 1);
  return 1;
}

/* field_reader(getters, numbers, on_unknown) -> the __index of nodes or of tensors. A rewrite calls
 * nothing more often, so it is in C. */
static int new_field_reader(lua_State *L) {
  luaL_checktype(L, GETTERS, LUA_TTABLE);
  luaL_checktype(L, NUMBERS, LUA_TTABLE);
  lua_settop(L, ON_UNKNOWN);
  lua_pushcclosure(L, get_object_field, ON_UNKNOWN);
  return 1;
}

void oc_open_draft_reads(lua_State *L, int run) {
  static const luaL_Reg functions[] = {{"nodes", list_nodes},
                                       {"inputs", list_inputs},
                                       {"outputs", list_outputs},
                                       {"uses", list_uses},
                                       {"parameters", list_parameters},
                                       {"input", input_at},
                                       {"output", output_at},
                                       {"with_work", with_work},
                                       {"field_reader", new_field_reader},
                                       {"inputs_of", list_inputs_of},
                                       {"outputs_of", list_outputs_of},
                                       {NULL, NULL}};
  lua_pushvalue(L, run);
  luaL_setfuncs(L, functions, 1);
  push_getters(L, run, get_node_field, node_field_names);
  lua_setfield(L, -2, "node");
  push_getters(L, run, get_tensor_field, tensor_field_names);
  lua_setfield(L, -2, "tensor");
}
