#include "script/constraints.h"

#include <stdlib.h>
#include <string.h>

static void list_variables(oc_call *call, const oc_tensor *tensor) {
  oc_arena *arena = call->context->pool->arena;
  if (!tensor->open) return;
  for (int i = 0; i < tensor->rank; i++)
    if (tensor->dims[i] < OC_UNKNOWN_DIM) *OC_PUSH(arena, call->variables) = tensor->dims[i];
  for (size_t i = 0; i < tensor->value_count; i++)
    if (tensor->value[i].kind == OC_DIM && tensor->value[i].integer < OC_UNKNOWN_DIM)
      *OC_PUSH(arena, call->variables) = tensor->value[i].integer;
  for (size_t i = 0; i < tensor->held_count; i++) list_variables(call, tensor->held[i]);
}

static int compare_dims(const void *a, const void *b) {
  int64_t x = *(const int64_t *)a;
  int64_t y = *(const int64_t *)b;
  return (x > y) - (x < y);
}

static bool comes_from_input(oc_call *call, int64_t variable) {
  const oc_shape_query *query = call->query;
  if (!call->variables.count) {
    /* The first entry marks the list as made. */
    *OC_PUSH(call->context->pool->arena, call->variables) = OC_UNKNOWN_DIM;
    for (size_t i = 0; i < query->node->input_count + query->node->capture_count; i++)
      list_variables(call, query->inputs[i]);
    qsort(call->variables.items, call->variables.count, sizeof variable, compare_dims);
  }
  return bsearch(&variable, call->variables.items, call->variables.count, sizeof variable,
                 compare_dims);
}

/* A negative number that the rule was never given is no variable. Most likely it is the result of
 * arithmetic on one. */
static int64_t checked_dim(void *context, int64_t dim) {
  oc_call *call = context;
  if (dim >= OC_UNKNOWN_DIM) return dim;
  bool own = dim <= OC_OWN_VARIABLE && OC_OWN_VARIABLE - dim < call->shaping->own_variables;
  return own || comes_from_input(call, dim) ? dim : OC_UNKNOWN_DIM;
}

const oc_tensor *oc_check_result(oc_call *call, int at) {
  oc_pool *pool = call->context->pool;
  return oc_tensor_map_dims(pool, oc_check_tensor(call->context->script, pool, at), checked_dim,
                            call);
}

oc_call *oc_shaping_call(lua_State *L) {
  oc_call *call = oc_running_script(L)->call;
  if (call->phase != OC_SHAPING)
    luaL_error(L, "only a shape rule can infer, enter, equate or refine");
  return call;
}

static int64_t equate(oc_call *call, int64_t a, int64_t b) {
  a = checked_dim(call, a);
  b = checked_dim(call, b);
  if (a != b && a != OC_UNKNOWN_DIM && b != OC_UNKNOWN_DIM)
    *OC_PUSH(call->context->pool->arena, call->shaping->equations) = (oc_equation){a, b};
  if (a == OC_UNKNOWN_DIM) return b;
  if (b == OC_UNKNOWN_DIM) return a;
  return a > b ? a : b; /* a size before a variable, and an earlier variable before a later */
}

static bool conflict(int64_t a, int64_t b) { return a >= 0 && b >= 0 && a != b; }

int oc_native_equate(lua_State *L) {
  oc_call *call = oc_shaping_call(L);
  int64_t a = luaL_checkinteger(L, 1);
  int64_t b = luaL_checkinteger(L, 2);
  if (conflict(a, b))
    return luaL_error(L, "dims %I and %I must be equal", (lua_Integer)a, (lua_Integer)b);
  lua_pushinteger(L, equate(call, a, b));
  return 1;
}

static bool is_unranked_input(const oc_object *object) {
  return object && object->index != OC_NONE && object->tensor->rank == OC_UNKNOWN_RANK;
}

static void add_refinement(const oc_call *call, oc_refinement refinement) {
  *OC_PUSH(call->context->pool->arena, call->shaping->refinements) = refinement;
}

void oc_note_shape_of(const oc_call *call, uint32_t output, int at) {
  const oc_object *source = oc_shape_source(call->context->script, at);
  if (is_unranked_input(source))
    add_refinement(call, (oc_refinement){source->index, OC_AS_OUTPUT, output, NULL});
}

/* Each new unknown becomes a variable, so that the input and the results can share it. */
static int64_t named_dim(void *context, int64_t dim) {
  oc_call *call = context;
  dim = checked_dim(call, dim);
  return dim == OC_UNKNOWN_DIM ? OC_OWN_VARIABLE - call->shaping->own_variables++ : dim;
}

static void push_learnt(oc_call *call, const oc_object *object, const oc_tensor *shaped) {
  oc_pool *pool = call->context->pool;
  if (is_unranked_input(object)) {
    oc_tensor bare = {.rank = shaped->rank, .dims = shaped->dims};
    shaped = oc_tensor_map_dims(pool, oc_tensor_intern(pool, &bare), named_dim, call);
    add_refinement(call, (oc_refinement){object->index, OC_AS_SHAPE, 0, shaped});
  }
  oc_push_shape(call->context->script->L, shaped);
}

static void push_merged(oc_call *call, const oc_tensor *a, const oc_tensor *b) {
  lua_State *L = call->context->script->L;
  int64_t dims[OC_MAX_RANK];
  bool differ = a->rank != b->rank;
  for (int i = 0; !differ && i < a->rank; i++) differ = conflict(a->dims[i], b->dims[i]);
  if (differ)
    luaL_error(L, "the shapes %s and %s must be equal", strchr(oc_tensor_to_text(a).text, '['),
               strchr(oc_tensor_to_text(b).text, '['));
  for (int i = 0; i < a->rank; i++) dims[i] = equate(call, a->dims[i], b->dims[i]);
  oc_push_integers(L, dims, (size_t)a->rank);
}

int oc_tensor_refine(lua_State *L) {
  oc_call *call = oc_shaping_call(L);
  const oc_script *script = call->context->script;
  const oc_object *self = oc_check_object(script, 1, OC_KEPT_TENSOR_TYPE);
  lua_settop(L, 2);
  const oc_object *other = oc_to_object(script, 2, OC_KEPT_TENSOR_TYPE);
  const oc_tensor *a = self->tensor;
  const oc_tensor *b = other ? other->tensor : oc_check_shape(script, call->context->pool, 2);
  if (is_unranked_input(self) && is_unranked_input(other))
    add_refinement(call, (oc_refinement){self->index, OC_AS_INPUT, other->index, NULL});
  if (b->rank == OC_UNKNOWN_RANK && a->rank == OC_UNKNOWN_RANK) return 0;
  if (a->rank == OC_UNKNOWN_RANK)
    push_learnt(call, self, b);
  else if (b->rank == OC_UNKNOWN_RANK)
    push_learnt(call, other, a);
  else
    push_merged(call, a, b);
  return 1;
}
