#include "script/graph_table/values.h"

#include <string.h>

#include "script/description.h"
#include "script/fields.h"

/* Each level of a body takes a few levels of tables. */
enum { DEEPEST_ATTRIBUTE = 2 * OC_MAX_GRAPH_DEPTH };

static void push_shallow_copy(lua_State *L, int original) {
  lua_newtable(L);
  lua_pushnil(L);
  while (lua_next(L, original)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
    lua_settable(L, -4);
  }
}

/* Gives the table at the top of the stack a shape in which named dims are unknown ones, and returns
 * their names. */
static const char **take_dim_names(const oc_table_reader *reader) {
  lua_State *L = reader->L;
  if (!oc_has_field(reader, "shape")) return NULL;
  size_t rank = oc_push_list_field(reader, "shape");
  const char **names = OC_NEW(&reader->program->arena, const char *, rank);
  lua_newtable(L);
  for (size_t i = 0; i < rank; i++) {
    if (lua_rawgeti(L, -2, (lua_Integer)i + 1) == LUA_TSTRING) {
      names[i] = oc_intern_string(&reader->program->pool, lua_tostring(L, -1));
      lua_pop(L, 1);
      lua_pushinteger(L, OC_UNKNOWN_DIM);
    }
    oc_append(L);
  }
  lua_setfield(L, -3, "shape");
  lua_pop(L, 1);
  return names;
}

oc_declared oc_read_declared(const oc_table_reader *reader) {
  lua_State *L = reader->L;
  oc_pool *pool = &reader->program->pool;
  push_shallow_copy(L, lua_gettop(L));
  /* These are an output's, a capture's or a weight's, and no part of the tensor. */
  static const char *const other_keys[] = {"from", "scope", "buffer", "no_gradient"};
  for (size_t i = 0; i < OC_COUNT(other_keys); i++) {
    lua_pushnil(L);
    lua_setfield(L, -2, other_keys[i]);
  }
  const char **names = take_dim_names(reader);
  const oc_tensor *tensor = oc_check_tensor(reader->script, pool, -1);
  lua_pop(L, 1);
  return (oc_declared){.tensor = oc_tensor_anonymous(pool, tensor), .dim_names = names};
}

static const oc_graph *listed_function(const oc_table_reader *reader) {
  lua_State *L = reader->L;
  lua_Integer position = lua_isinteger(L, -1) ? lua_tointeger(L, -1) : 0;
  if (position >= 1 && (size_t)position <= reader->functions.count)
    return reader->functions.items[position - 1];
  const char *name = luaL_tolstring(L, -1, NULL);
  const oc_entry *entry = oc_map_find(&reader->function_names, name, strlen(name));
  if (!entry) {
    luaL_error(L, "'functions' has no function '%s'", name);
    return NULL;
  }
  lua_pop(L, 1);
  return entry->constant;
}

const oc_graph *oc_read_graph_field(oc_table_reader *reader, oc_namespace *names,
                                    const char *field) {
  bool inline_graph = lua_getfield(reader->L, -1, field) == LUA_TTABLE;
  const oc_graph *graph = inline_graph ? reader->read_body(reader, names) : listed_function(reader);
  lua_pop(reader->L, 1);
  return graph;
}

static const oc_attr *read_attr(oc_table_reader *reader, oc_namespace *names);

static oc_attr read_list(oc_table_reader *reader, oc_namespace *names) {
  size_t count = lua_rawlen(reader->L, -1);
  const oc_attr **items = OC_NEW(&reader->script->scratch, const oc_attr *, count);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(reader->L, -1, (lua_Integer)i + 1);
    items[i] = read_attr(reader, names);
    lua_pop(reader->L, 1);
  }
  return (oc_attr){OC_ATTR_LIST, count, .items = items};
}

static oc_attr read_table(oc_table_reader *reader, oc_namespace *names) {
  if (oc_has_field(reader, "nodes"))
    return (oc_attr){OC_ATTR_GRAPH, .graph = reader->read_body(reader, names)};
  if (oc_has_field(reader, "func"))
    return (oc_attr){OC_ATTR_GRAPH, .graph = oc_read_graph_field(reader, names, "func")};
  if (oc_has_field(reader, "dtype") || oc_has_field(reader, "shape"))
    return (oc_attr){OC_ATTR_TENSOR, .tensor = oc_read_declared(reader).tensor};
  if (oc_has_field(reader, "fields")) return *oc_read_attrs(reader, names, "fields");
  return read_list(reader, names);
}

static oc_attr read_value(oc_table_reader *reader, oc_namespace *names) {
  lua_State *L = reader->L;
  if (lua_isinteger(L, -1)) return (oc_attr){OC_ATTR_INTEGER, .integer = lua_tointeger(L, -1)};
  switch (lua_type(L, -1)) {
  case LUA_TNUMBER: return (oc_attr){OC_ATTR_REAL, .real = lua_tonumber(L, -1)};
  case LUA_TSTRING: return (oc_attr){OC_ATTR_TEXT, lua_rawlen(L, -1), .text = lua_tostring(L, -1)};
  case LUA_TTABLE: return read_table(reader, names);
  case LUA_TBOOLEAN: break;
  default: luaL_error(L, "an attribute cannot be a %s", luaL_typename(L, -1));
  }
  return (oc_attr){OC_ATTR_BOOLEAN, .integer = lua_toboolean(L, -1)};
}

static const oc_attr *read_attr(oc_table_reader *reader, oc_namespace *names) {
  if (++reader->depth > DEEPEST_ATTRIBUTE) luaL_error(reader->L, "attributes nest too deeply");
  luaL_checkstack(reader->L, LUA_MINSTACK, NULL);
  oc_attr attr = read_value(reader, names);
  reader->depth--;
  return oc_attr_intern(&reader->program->pool, &attr);
}

const oc_attr *oc_read_attrs(oc_table_reader *reader, oc_namespace *names, const char *field) {
  lua_State *L = reader->L;
  oc_pool *pool = &reader->program->pool;
  OC_LIST(oc_field) fields = {0};
  oc_push_list_field(reader, field);
  if (lua_istable(L, -1)) {
    lua_pushnil(L);
    while (lua_next(L, -2)) {
      if (lua_type(L, -2) != LUA_TSTRING) luaL_error(L, "'attrs' must be a table by name");
      const char *name = oc_intern_string(pool, lua_tostring(L, -2));
      const oc_attr *value = read_attr(reader, names);
      *OC_PUSH(&reader->script->scratch, fields) = (oc_field){name, value};
      lua_pop(L, 1);
    }
  }
  lua_pop(L, 1);
  return oc_attr_table(pool, fields.items, fields.count);
}
