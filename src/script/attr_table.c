#include "script/attr_table.h"

#include "script/description.h"

static void push_items(const oc_script *script, const oc_attr *attr) {
  lua_State *L = script->L;
  lua_createtable(L, (int)attr->count, 0);
  for (size_t i = 0; i < attr->count; i++) {
    if (attr->kind == OC_ATTR_REALS)
      lua_pushnumber(L, attr->reals[i]);
    else
      oc_push_attr(script, attr->items[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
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
  luaL_checkstack(L, 4, "attributes nest too deeply");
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
