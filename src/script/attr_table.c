#include "script/attr_table.h"

#include "script/description.h"
#include "script/objects.h"

static void push_item(const oc_script *script, const oc_attr *list, size_t i) {
  if (list->kind == OC_ATTR_INTEGERS)
    lua_pushinteger(script->L, list->integers[i]);
  else if (list->kind == OC_ATTR_REALS)
    lua_pushnumber(script->L, list->reals[i]);
  else
    oc_push_attr(script, list->items[i]);
}

static void push_items(const oc_script *script, const oc_attr *attr) {
  lua_createtable(script->L, (int)attr->count, 0);
  for (size_t i = 0; i < attr->count; i++) {
    push_item(script, attr, i);
    lua_rawseti(script->L, -2, (lua_Integer)i + 1);
  }
}

static void push_fields(const oc_script *script, const oc_attr *attr) {
  lua_createtable(script->L, 0, (int)attr->count);
  for (size_t i = 0; i < attr->count; i++) {
    oc_push_attr(script, attr->fields[i].value);
    lua_setfield(script->L, -2, attr->fields[i].name);
  }
}

void oc_push_attr(const oc_script *script, const oc_attr *attr) {
  lua_State *L = script->L;
  oc_reserve_stack(script, 4);
  switch (attr->kind) {
  case OC_ATTR_INTEGER: lua_pushinteger(L, attr->integer); break;
  case OC_ATTR_REAL: lua_pushnumber(L, attr->real); break;
  case OC_ATTR_BOOLEAN: lua_pushboolean(L, attr->integer != 0); break;
  case OC_ATTR_TEXT: lua_pushlstring(L, attr->text, attr->count); break;
  case OC_ATTR_INTEGERS: oc_push_integers(L, attr->integers, attr->count); break;
  case OC_ATTR_REALS:
  case OC_ATTR_LIST: push_items(script, attr); break;
  case OC_ATTR_TABLE: push_fields(script, attr); break;
  case OC_ATTR_TENSOR:
    if (script->call)
      oc_push_tensor(script, attr->tensor, OC_NONE);
    else
      oc_push_description(script, attr->tensor);
    break;
  case OC_ATTR_GRAPH:
    if (script->call)
      oc_push_object(script, OC_KEPT_GRAPH_TYPE, OC_NONE, 0)->graph = attr->graph;
    else
      lua_pushstring(L, attr->graph->name);
    break;
  }
}

/* ---- Long lists. A tree ensemble has a dozen, with millions of items each, so a rule gets a table
 * that fetches an item when it is asked for. ---- */

enum { LONG_LIST_ITEMS = 100000 };

/* The second upvalue of such a table's metamethods. The first is the script. */
typedef struct list_view {
  uint64_t serial; /* of the call that made it */
  const oc_attr *list;
} list_view;

static bool is_long_list(const oc_attr *attr) {
  oc_attr_kind kind = attr->kind;
  bool is_list = kind == OC_ATTR_INTEGERS || kind == OC_ATTR_REALS || kind == OC_ATTR_LIST;
  return is_list && attr->count > LONG_LIST_ITEMS;
}

static const list_view *current_view(lua_State *L) {
  const list_view *view = lua_touserdata(L, lua_upvalueindex(2));
  if (oc_running_script(L)->call->serial != view->serial)
    luaL_error(L, "a long attribute was kept from an earlier call of a rule");
  return view;
}

static int view_item(lua_State *L) {
  const list_view *view = current_view(L);
  lua_Integer i = lua_type(L, 2) == LUA_TNUMBER ? lua_tointeger(L, 2) : 0;
  if (i < 1 || i > (lua_Integer)view->list->count) return 0;
  push_item(oc_running_script(L), view->list, (size_t)i - 1);
  return 1;
}

static int view_length(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)current_view(L)->list->count);
  return 1;
}

static int view_next(lua_State *L) {
  lua_Integer i = luaL_optinteger(L, 2, 0) + 1;
  lua_pushinteger(L, i);
  return lua_geti(L, 1, i) == LUA_TNIL ? 0 : 2;
}

static int view_pairs(lua_State *L) {
  lua_pushcfunction(L, view_next);
  lua_pushvalue(L, 1);
  return 2;
}

static void push_view(const oc_script *script, const oc_attr *list) {
  static const luaL_Reg metamethods[] = {
      {"__index", view_item}, {"__len", view_length}, {"__pairs", view_pairs}, {NULL, NULL}};
  lua_State *L = script->L;
  lua_newtable(L);
  luaL_newlibtable(L, metamethods);
  lua_rawgeti(L, LUA_REGISTRYINDEX, script->anchor);
  list_view *view = lua_newuserdatauv(L, sizeof *view, 0);
  *view = (list_view){script->call->serial, list};
  luaL_setfuncs(L, metamethods, 2);
  lua_setmetatable(L, -2);
}

void oc_push_op_attrs(const oc_script *script, const oc_attr *attrs) {
  lua_createtable(script->L, 0, (int)attrs->count);
  for (size_t i = 0; i < attrs->count; i++) {
    const oc_field *field = &attrs->fields[i];
    if (is_long_list(field->value))
      push_view(script, field->value);
    else
      oc_push_attr(script, field->value);
    lua_setfield(script->L, -2, field->name);
  }
}
