#include "module/report_methods.h"

#include "module/tables.h"
#include "module/userdata.h"
#include "opcost_lua.h"

/* Long lists are fetched in pieces, so that no large graph is held twice. */
enum { NODES_PER_PIECE = 4096 };

static void check_status(lua_State *L, const opcost_report *report, opcost_status status) {
  oc_check_status(L, opcost_report_engine(report), status);
}

static size_t node_count(const opcost_report *report) {
  return (size_t)opcost_report_totals(report)->nodes;
}

static bool is_node_number(const opcost_report *report, lua_Integer number) {
  return number >= 1 && (size_t)number <= node_count(report);
}

/* The second argument, a node's number, as an index from 0. */
static size_t check_node(lua_State *L, const opcost_report *report) {
  lua_Integer number = luaL_checkinteger(L, 2);
  luaL_argcheck(L, is_node_number(report, number), 2, "no such node");
  return (size_t)number - 1;
}

/* ---- The whole report ---- */

static int report_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)node_count(oc_check_report(L)));
  return 1;
}

static int report_summary(lua_State *L) {
  opcost_report *report = oc_check_report(L);
  check_status(L, report, opcost_lua_push_summary(L, report));
  return 1;
}

static int report_critical_path(lua_State *L) {
  opcost_report *report = oc_check_report(L);
  const size_t *nodes = NULL;
  size_t count = 0;
  check_status(L, report, opcost_report_critical_path(&nodes, &count, report));
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_pushinteger(L, (lua_Integer)nodes[i] + 1);
    oc_set_item(L, i);
  }
  return 1;
}

static int report_live_at_peak(lua_State *L) {
  opcost_report *report = oc_check_report(L);
  const opcost_live_tensor *const *tensors = NULL;
  size_t count = 0;
  check_status(L, report, opcost_report_live_at_peak(&tensors, &count, report));
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    lua_createtable(L, 0, 2);
    oc_set_string(L, "name", tensors[i]->name);
    lua_pushinteger(L, tensors[i]->bytes);
    lua_setfield(L, -2, "bytes");
    oc_set_item(L, i);
  }
  return 1;
}

static int report_modules(lua_State *L) {
  opcost_report *report = oc_check_report(L);
  const opcost_module *const *modules = NULL;
  size_t count = 0;
  check_status(L, report, opcost_report_modules(&modules, &count, report));
  lua_createtable(L, 0, (int)count);
  for (size_t i = 0; i < count; i++) oc_set_string(L, modules[i]->scope, modules[i]->class_name);
  return 1;
}

static int report_oplist(lua_State *L) {
  opcost_report *report = oc_check_report(L);
  luaL_Buffer list;
  luaL_buffinit(L, &list);
  for (size_t first = 0; first < node_count(report); first += NODES_PER_PIECE) {
    const void *bytes = NULL;
    size_t size = 0;
    check_status(L, report, opcost_report_oplist(&bytes, &size, report, first, NODES_PER_PIECE));
    luaL_addlstring(&list, bytes, size);
  }
  luaL_pushresult(&list);
  return 1;
}

/* ---- One node ---- */

static int push_for_node(lua_State *L,
                         opcost_status (*push)(lua_State *, opcost_report *, size_t)) {
  opcost_report *report = oc_check_report(L);
  check_status(L, report, push(L, report, check_node(L, report)));
  return 1;
}

static int report_node(lua_State *L) { return push_for_node(L, opcost_lua_push_node); }
static int report_record(lua_State *L) { return push_for_node(L, opcost_lua_push_record); }
static int report_explain(lua_State *L) { return push_for_node(L, opcost_lua_push_explanation); }

static int report_json(lua_State *L) {
  opcost_report *report = oc_check_report(L);
  const char *text = NULL;
  if (lua_isnone(L, 2))
    check_status(L, report, opcost_report_json(&text, report));
  else
    check_status(L, report, opcost_report_node_json(&text, report, check_node(L, report)));
  lua_pushstring(L, text);
  return 1;
}

/* ---- Columns and groups ---- */

/* One item of an array of the field's C type. */
static void push_value(lua_State *L, const opcost_field *field, const void *values, size_t i) {
  switch (field->kind) {
  case OPCOST_FIELD_INTEGER: lua_pushinteger(L, ((const int64_t *)values)[i]); break;
  case OPCOST_FIELD_REAL: lua_pushnumber(L, ((const double *)values)[i]); break;
  case OPCOST_FIELD_FLAG: lua_pushboolean(L, ((const bool *)values)[i]); break;
  case OPCOST_FIELD_TEXT: lua_pushstring(L, ((const char *const *)values)[i]); break;
  }
}

static int report_column(lua_State *L) {
  opcost_report *report = oc_check_report(L);
  const char *field = luaL_checkstring(L, 2);
  lua_createtable(L, (int)node_count(report), 0);
  size_t first = 0;
  do { /* at least once, so that an unknown field is always refused */
    const opcost_column *column = NULL;
    check_status(L, report, opcost_report_column(&column, report, field, first, NODES_PER_PIECE));
    for (size_t i = 0; i < column->count; i++) {
      push_value(L, column->field, column->values, i);
      oc_set_item(L, first + i);
    }
    first += column->count;
  } while (first < node_count(report));
  return 1;
}

/* A key for each node, in an array that stays on the stack. */
static const char *const *check_keys(lua_State *L, int list, size_t count) {
  const char **keys = (const char **)lua_newuserdatauv(L, count * sizeof *keys, 0);
  lua_newtable(L); /* keeps the strings that numbers are turned into */
  for (size_t i = 0; i < count; i++) {
    bool is_number = lua_rawgeti(L, list, (lua_Integer)i + 1) == LUA_TNUMBER;
    keys[i] = lua_tostring(L, -1);
    if (is_number)
      oc_set_item(L, i);
    else
      lua_pop(L, 1);
  }
  return keys;
}

/* A list of nodes' numbers as indices from 0, in an array that stays on the stack. */
static const size_t *check_nodes(lua_State *L, int list, const opcost_report *report) {
  size_t count = lua_rawlen(L, list);
  size_t *nodes = lua_newuserdatauv(L, count * sizeof *nodes, 0);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, list, (lua_Integer)i + 1);
    lua_Integer number = lua_tointeger(L, -1);
    if (!is_node_number(report, number)) luaL_error(L, "no such node");
    nodes[i] = (size_t)number - 1;
    lua_pop(L, 1);
  }
  return nodes;
}

static opcost_grouping check_grouping(lua_State *L, const opcost_report *report) {
  enum { BY = 2, NODES };
  opcost_grouping grouping = {.size = sizeof grouping};
  lua_settop(L, NODES);
  if (lua_istable(L, BY))
    grouping.keys = check_keys(L, BY, node_count(report));
  else
    grouping.field = luaL_checkstring(L, BY);
  if (lua_isnil(L, NODES)) return grouping;
  luaL_checktype(L, NODES, LUA_TTABLE);
  grouping.nodes = check_nodes(L, NODES, report);
  grouping.node_count = lua_rawlen(L, NODES);
  return grouping;
}

static void push_group(lua_State *L, const opcost_group *group) {
  lua_newtable(L);
  for (const opcost_field *field = opcost_fields(OPCOST_STRUCT_GROUP); field->name; field++) {
    push_value(L, field, (const char *)group + field->offset, 0);
    lua_setfield(L, -2, field->name);
  }
  lua_newtable(L);
  for (size_t i = 0; i < group->bound_count; i++) {
    lua_pushinteger(L, group->bounds[i].time_ns);
    lua_setfield(L, -2, group->bounds[i].bound);
  }
  lua_setfield(L, -2, "bounds");
}

static int report_groups(lua_State *L) {
  opcost_report *report = oc_check_report(L);
  opcost_grouping grouping = check_grouping(L, report);
  const opcost_group *const *groups = NULL;
  size_t count = 0;
  check_status(L, report, opcost_report_groups(&groups, &count, report, &grouping));
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    push_group(L, groups[i]);
    oc_set_item(L, i);
  }
  return 1;
}

const luaL_Reg oc_report_methods[] = {
    {"count", report_count},
    {"summary", report_summary},
    {"critical_path", report_critical_path},
    {"live_at_peak", report_live_at_peak},
    {"modules", report_modules},
    {"oplist", report_oplist},
    {"node", report_node},
    {"record", report_record},
    {"explain", report_explain},
    {"json", report_json},
    {"column", report_column},
    {"groups", report_groups},
    {NULL, NULL},
};
