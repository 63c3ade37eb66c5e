#include "script/description.h"

#include <string.h>

#include "script/keys.h"

void oc_define_dtypes(const oc_script *script) {
  lua_State *L = script->L;
  lua_createtable(L, OC_DTYPE_COUNT, OC_DTYPE_COUNT);
  for (int i = 0; i < OC_DTYPE_COUNT; i++) {
    lua_pushstring(L, oc_dtype_about((oc_dtype)i)->name);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, i + 1);
    lua_pushinteger(L, i);
    lua_rawset(L, -3);
  }
  oc_keep(script, OC_KEPT_DTYPES);
}

typedef enum field {
  DTYPE,
  SHAPE,
  VALUE,
  HOLDS,
  SHAPE_OF,
  ABSENT,
  NAME,
  STRIDES,
  ASSUMED,
  FIELD_COUNT
} field;
static const char *const field_names[] = {"dtype",  "shape", "value",   "holds",  "shape_of",
                                          "absent", "name",  "strides", "assumed"};

void oc_define_description_fields(oc_script *script) {
  oc_keep_names(script, &script->description_fields, field_names, FIELD_COUNT);
}

void oc_push_dtype(const oc_script *script, oc_dtype dtype) {
  oc_push_kept(script, OC_KEPT_DTYPES);
  lua_rawgeti(script->L, -1, (int)dtype + 1);
  lua_replace(script->L, -2);
}

oc_dtype oc_check_dtype(const oc_script *script, int at) {
  lua_State *L = script->L;
  at = lua_absindex(L, at);
  if (lua_type(L, at) != LUA_TSTRING)
    luaL_error(L, "a dtype's name expected, got %s", luaL_typename(L, at));
  oc_dtype dtype = OC_UNKNOWN;
  oc_push_kept(script, OC_KEPT_DTYPES);
  lua_pushvalue(L, at);
  if (lua_rawget(L, -2) == LUA_TNUMBER)
    dtype = (oc_dtype)lua_tointeger(L, -1);
  else if (!oc_dtype_parse(&dtype, lua_tostring(L, at)))
    oc_unknown_key(L, "dtype", at, -2);
  lua_pop(L, 2);
  return dtype;
}

void oc_push_integers(lua_State *L, const int64_t *integers, size_t count) {
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushinteger(L, integers[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
}

void oc_push_shape(lua_State *L, const oc_tensor *tensor) {
  if (tensor->rank == OC_UNKNOWN_RANK)
    lua_pushnil(L);
  else
    oc_push_integers(L, tensor->dims, (size_t)tensor->rank);
}

static void push_element(lua_State *L, oc_element element) {
  if (element.kind == OC_DIM) lua_createtable(L, 0, 1);
  if (element.kind == OC_REAL)
    lua_pushnumber(L, element.real);
  else
    lua_pushinteger(L, element.integer);
  if (element.kind == OC_DIM) lua_setfield(L, -2, "dim");
}

void oc_push_value(lua_State *L, const oc_tensor *tensor) {
  if (!tensor->value) {
    lua_pushnil(L);
    return;
  }
  lua_createtable(L, (int)tensor->value_count, 0);
  for (uint32_t i = 0; i < tensor->value_count; i++) {
    push_element(L, tensor->value[i]);
    lua_rawseti(L, -2, i + 1);
  }
}

void oc_push_description(const oc_script *script, const oc_tensor *tensor) {
  lua_State *L = script->L;
  oc_reserve_stack(script, LUA_MINSTACK);
  lua_createtable(L, 0, 4);
  oc_push_dtype(script, tensor->dtype);
  lua_setfield(L, -2, "dtype");
  oc_push_shape(L, tensor);
  lua_setfield(L, -2, "shape");
  oc_push_value(L, tensor);
  lua_setfield(L, -2, "value");
  if (tensor->absent) {
    lua_pushboolean(L, true);
    lua_setfield(L, -2, "absent");
  }
  if (tensor->assumed) {
    oc_push_description(script, tensor->assumed);
    lua_setfield(L, -2, "assumed");
  }
  if (!tensor->held_count) return;
  lua_createtable(L, (int)tensor->held_count, 0);
  for (uint32_t i = 0; i < tensor->held_count; i++) {
    oc_push_description(script, tensor->held[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, "holds");
}

/* A description that is being read. */
typedef struct reader {
  const oc_script *script;
  oc_pool *pool;
  int depth;           /* of descriptions around it */
  int at[FIELD_COUNT]; /* where each field's value is on the stack; 0 if it is not given */
} reader;

/* -1 if the field is not given. */
static lua_Integer list_length(const reader *r, field f) {
  lua_State *L = r->script->L;
  if (!r->at[f]) return -1;
  if (!lua_istable(L, r->at[f]))
    luaL_error(L, "a tensor's '%s' must be a list, not a %s", field_names[f],
               luaL_typename(L, r->at[f]));
  return (lua_Integer)lua_rawlen(L, r->at[f]);
}

static int64_t pop_dim(lua_State *L) {
  int whole = 0;
  int64_t dim = lua_type(L, -1) == LUA_TNUMBER ? lua_tointegerx(L, -1, &whole) : 0;
  if (!whole) luaL_error(L, "a dim must be a whole number, not %s", luaL_tolstring(L, -1, NULL));
  lua_pop(L, 1);
  return dim;
}

static oc_element pop_element(lua_State *L, bool integers) {
  oc_element element = {OC_INTEGER, {0}};
  int whole = 0;
  switch (lua_type(L, -1)) {
  case LUA_TBOOLEAN: element.integer = lua_toboolean(L, -1); break;
  case LUA_TNUMBER:
    if (integers) element.integer = lua_tointegerx(L, -1, &whole);
    if (!whole) element = (oc_element){OC_REAL, .real = lua_tonumber(L, -1)};
    break;
  case LUA_TTABLE:
    lua_getfield(L, -1, "dim");
    element.integer = pop_dim(L);
    if (element.integer < 0) element.kind = OC_DIM;
    break;
  default: luaL_error(L, "an element of a value must be a number, not a %s", luaL_typename(L, -1));
  }
  lua_pop(L, 1);
  return element;
}

static const oc_tensor *check_tensor(const oc_script *script, oc_pool *pool, int at, int depth);

static void read_held(oc_tensor *draft, const reader *r) {
  lua_State *L = r->script->L;
  lua_Integer count = list_length(r, HOLDS);
  if (count <= 0) return;
  if (count > OC_MAX_OPERANDS || r->depth >= OC_MAX_HELD_DEPTH)
    luaL_error(L, "a handle holds at most %d tensors, %d deep", OC_MAX_OPERANDS, OC_MAX_HELD_DEPTH);
  const oc_tensor **held = OC_NEW(r->pool->arena, const oc_tensor *, (size_t)count);
  for (lua_Integer i = 0; i < count; i++) {
    lua_rawgeti(L, r->at[HOLDS], i + 1);
    held[draft->held_count++] = check_tensor(r->script, r->pool, lua_gettop(L), r->depth + 1);
    lua_pop(L, 1);
  }
  draft->held = held;
}

static const oc_tensor *intern_with_value(oc_tensor draft, const reader *r) {
  lua_State *L = r->script->L;
  oc_element value[OC_MAX_INDEX_VALUES];
  lua_Integer count = list_length(r, VALUE);
  if (count >= 0 && (size_t)count <= oc_value_limit(draft.dtype)) draft.value = value;
  for (lua_Integer i = 0; draft.value && i < count; i++) {
    lua_rawgeti(L, r->at[VALUE], i + 1);
    value[draft.value_count++] = pop_element(L, oc_dtype_about(draft.dtype)->integer);
  }
  return oc_tensor_intern(r->pool, &draft);
}

/* Of the list at a stack index. Returns the rank. */
static int read_dims(int64_t *dims, const oc_script *script, int at, lua_Integer rank) {
  if (rank > OC_MAX_RANK)
    oc_fail(script->guard, OPCOST_ERROR_LIMIT, "a tensor of rank %lld is past the limit of %d",
            (long long)rank, OC_MAX_RANK);
  for (int i = 0; i < rank; i++) {
    lua_rawgeti(script->L, at, i + 1);
    dims[i] = pop_dim(script->L);
  }
  return (int)rank;
}

const oc_tensor *oc_check_shape(const oc_script *script, oc_pool *pool, int at) {
  lua_State *L = script->L;
  int64_t dims[OC_MAX_RANK];
  if (lua_isnil(L, at)) return oc_tensor_unknown(pool);
  if (!lua_istable(L, at)) luaL_error(L, "a list of dims expected, got %s", luaL_typename(L, at));
  int rank = read_dims(dims, script, lua_absindex(L, at), (lua_Integer)lua_rawlen(L, at));
  return oc_tensor_intern(pool, &(oc_tensor){.rank = rank, .dims = dims});
}

static const oc_object *check_shape_of(const oc_script *script, int at) {
  const oc_object *source = oc_to_object(script, at, OC_KEPT_TENSOR_TYPE);
  if (!source)
    luaL_error(script->L, "'shape_of' must be a tensor, not a %s", luaL_typename(script->L, at));
  return source;
}

const oc_object *oc_shape_source(const oc_script *script, int at) {
  lua_State *L = script->L;
  if (!lua_istable(L, at)) return oc_to_object(script, at, OC_KEPT_TENSOR_TYPE);
  bool is_given = lua_getfield(L, at, "shape_of") != LUA_TNIL;
  const oc_object *source = is_given ? check_shape_of(script, -1) : NULL;
  lua_pop(L, 1);
  return source;
}

/* `dims` has room for any rank. */
static void read_shape(oc_tensor *draft, int64_t *dims, const reader *r) {
  const oc_object *source = r->at[SHAPE_OF] ? check_shape_of(r->script, r->at[SHAPE_OF]) : NULL;
  if (source && !r->at[SHAPE]) {
    draft->rank = source->tensor->rank;
    draft->dims = source->tensor->dims;
    return;
  }
  draft->rank = read_dims(dims, r->script, r->at[SHAPE], list_length(r, SHAPE));
  draft->dims = dims;
}

static void spread_fields(reader *r, int table) {
  lua_State *L = r->script->L;
  const oc_name_index *names = &r->script->description_fields;
  oc_reserve_stack(r->script, oc_spread_slots(names));
  if (!oc_spread_fields(r->at, names, L, table))
    luaL_error(L, "a tensor has 'dtype', 'shape', 'value' and 'holds', not %s",
               oc_push_unknown_key(L, table, field_names, FIELD_COUNT));
  oc_spread_inherited(r->at, names, L, table);
}

static const oc_tensor *check_description(const oc_script *script, oc_pool *pool, int table,
                                          int depth) {
  lua_State *L = script->L;
  int top = lua_gettop(L);
  reader r = {.script = script, .pool = pool, .depth = depth};
  spread_fields(&r, table);
  int64_t dims[OC_MAX_RANK];
  int64_t strides[OC_MAX_RANK];
  oc_tensor draft = {.strides = strides};
  if (r.at[DTYPE]) draft.dtype = oc_check_dtype(script, r.at[DTYPE]);
  draft.absent = r.at[ABSENT] && lua_toboolean(L, r.at[ABSENT]);
  read_shape(&draft, dims, &r);
  draft.stride_count = read_dims(strides, script, r.at[STRIDES], list_length(&r, STRIDES));
  read_held(&draft, &r);
  const oc_tensor *tensor = intern_with_value(draft, &r);
  /* What a handle holds is assumed together with the handle. */
  if (depth == 0 && r.at[ASSUMED])
    tensor = oc_tensor_assume(pool, tensor, check_tensor(script, pool, r.at[ASSUMED], 1));
  lua_settop(L, top);
  return tensor;
}

static const oc_tensor *check_tensor(const oc_script *script, oc_pool *pool, int at, int depth) {
  if (lua_istable(script->L, at)) return check_description(script, pool, at, depth);
  const oc_object *object = oc_to_object(script, at, OC_KEPT_TENSOR_TYPE);
  if (!object) {
    luaL_error(script->L, "a tensor or a table of its dtype and shape expected, got %s",
               luaL_typename(script->L, at));
    return NULL;
  }
  if (!object->tensor->value && !object->tensor->assumed) return object->tensor;
  oc_tensor bare = *object->tensor;
  bare.value = NULL;
  bare.assumed = NULL;
  return oc_tensor_intern(pool, &bare);
}

const oc_tensor *oc_check_tensor(const oc_script *script, oc_pool *pool, int at) {
  return check_tensor(script, pool, lua_absindex(script->L, at), 0);
}
