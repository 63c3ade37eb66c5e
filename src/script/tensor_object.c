#include "script/tensor_object.h"

#include <assert.h>

#include "script/constraints.h"

enum {
  DTYPE,
  BITS,
  ELEMENTS,
  BYTES,
  RANK,
  SHAPE,
  KNOWN,
  VALUE,
  PARTIAL,
  HOLDS,
  ABSENT,
  WEIGHT,
  LAYOUT,
  POSITION,
  STRIDES,
  FIELD_COUNT
};
static const char *const members[] = {"dtype",  "bits",   "elements", "bytes",    "rank",
                                      "shape",  "known",  "value",    "partial",  "holds",
                                      "absent", "weight", "layout",   "position", "strides",
                                      "dim",    "dims",   "copy",     "refine"};

/* A cost rule sees only what the steps before its own have said, whenever it is run. */
static oc_value_state state_of(const oc_call *call, const oc_object *object) {
  if (call->phase < OC_COSTING || object->index == OC_NONE) return (oc_value_state){0};
  const oc_step *step = &call->context->plan->steps.items[call->step];
  if (call->phase == OC_COSTING && object->index >= step->first_output) return (oc_value_state){0};
  return call->context->states[object->index];
}

static int64_t measure(const oc_script *script, const oc_tensor *tensor, int field) {
  const oc_sizing *sizing = &script->call->context->policy.sizing;
  script->call->reads->unknown |= !tensor->known;
  if (field == BYTES) return oc_bytes(script->guard, sizing, tensor);
  return oc_elements(script->guard, sizing, tensor);
}

static int tensor_field(lua_State *L) {
  const oc_object *object = oc_indexed_object(L);
  const oc_script *script = object->script;
  const oc_tensor *tensor = object->tensor;
  int field = oc_find_name(&script->tensor_members, L, 2);
  switch (field) {
  case DTYPE: oc_push_dtype(script, tensor->dtype); break;
  case BITS: lua_pushinteger(L, script->call->context->policy.sizing.bits[tensor->dtype]); break;
  case ELEMENTS:
  case BYTES: lua_pushinteger(L, measure(script, tensor, field)); break;
  case RANK:
    if (tensor->rank == OC_UNKNOWN_RANK) return 0;
    lua_pushinteger(L, tensor->rank);
    break;
  case SHAPE: oc_push_shape(L, tensor); break;
  case STRIDES:
    if (!tensor->strides) return 0;
    oc_push_integers(L, tensor->strides, (size_t)tensor->stride_count);
    break;
  case KNOWN: lua_pushboolean(L, tensor->known); break;
  case VALUE:
  case PARTIAL:
    if (field == VALUE && !tensor->value_known) return 0;
    oc_push_value(L, tensor);
    break;
  case HOLDS:
    if (!tensor->held_count) return 0;
    oc_push_tensors(script, tensor->held, tensor->held_count);
    break;
  case ABSENT: lua_pushboolean(L, tensor->absent); break;
  case WEIGHT: lua_pushboolean(L, state_of(script->call, object).weight); break;
  case LAYOUT: lua_pushstring(L, state_of(script->call, object).layout); break;
  case POSITION:
    if (!object->position) return 0;
    lua_pushinteger(L, object->position);
    break;
  case OC_NO_NAME: return oc_unknown_member(L, "tensor field", &script->tensor_members);
  default: oc_push_method_at(L, field - FIELD_COUNT); break;
  }
  return 1;
}

static int tensor_dim(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_tensor *tensor = oc_check_object(script, 1, OC_KEPT_TENSOR_TYPE)->tensor;
  const oc_tensor *measured = oc_measured(&script->call->context->policy.sizing, tensor);
  lua_Integer asked = luaL_checkinteger(L, 2);
  lua_Integer i = asked < 0 ? asked + measured->rank : asked - 1;
  bool within = i >= 0 && i < measured->rank;
  bool ranked = tensor->rank != OC_UNKNOWN_RANK;
  if (ranked && !within)
    return luaL_error(L, "%s has no dim %I", oc_tensor_to_text(tensor).text, asked);
  script->call->reads->unknown |= !ranked || tensor->dims[i] < 0;
  lua_pushinteger(L, within && measured->dims[i] >= 0 ? measured->dims[i] : 1);
  return 1;
}

static int tensor_dims(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_tensor *tensor = oc_check_object(script, 1, OC_KEPT_TENSOR_TYPE)->tensor;
  const oc_tensor *measured = oc_measured(&script->call->context->policy.sizing, tensor);
  int64_t dims[OC_MAX_RANK];
  size_t rank = 0;
  for (; (int)rank < measured->rank; rank++)
    dims[rank] = measured->dims[rank] < 0 ? 1 : measured->dims[rank];
  script->call->reads->unknown |= !tensor->known;
  oc_push_integers(L, dims, rank);
  return 1;
}

static int tensor_copy(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  oc_push_description(script, oc_check_object(script, 1, OC_KEPT_TENSOR_TYPE)->tensor);
  return 1;
}

static int tensor_text(lua_State *L) {
  const oc_tensor *tensor = oc_check_object(oc_running_script(L), 1, OC_KEPT_TENSOR_TYPE)->tensor;
  lua_pushstring(L, tensor->absent ? "nothing" : oc_tensor_to_text(tensor).text);
  return 1;
}

static int tensor_equal(lua_State *L) {
  const oc_script *script = oc_running_script(L);
  const oc_object *a = oc_to_object(script, 1, OC_KEPT_TENSOR_TYPE);
  const oc_object *b = oc_to_object(script, 2, OC_KEPT_TENSOR_TYPE);
  oc_phase phase = script->call->phase;
  script->call->reads->node |= phase == OC_COSTING;
  lua_pushboolean(L, a && b && a->index != OC_NONE && a->index == b->index);
  return 1;
}

void oc_define_tensor_type(oc_script *script) {
  static const lua_CFunction methods[] = {tensor_dim, tensor_dims, tensor_copy, oc_tensor_refine};
  static const luaL_Reg metamethods[] = {
      {"__tostring", tensor_text}, {"__eq", tensor_equal}, {NULL, NULL}};
  static_assert(OC_COUNT(members) == FIELD_COUNT + OC_COUNT(methods), "a member has no name");
  oc_define_type(script, &script->tensor_members,
                 &(oc_object_type){OC_KEPT_TENSOR_TYPE, members, FIELD_COUNT, methods,
                                   OC_COUNT(methods), tensor_field, metamethods});
}
