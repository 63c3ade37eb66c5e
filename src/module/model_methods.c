#include "module/model_methods.h"

#include <limits.h>

#include "module/userdata.h"
#include "opcost_lua.h"

static void check_status(lua_State *L, const opcost_model *model, opcost_status status) {
  oc_check_status(L, opcost_model_engine(model), status);
}

static int model_bind_dim(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  const char *name = luaL_checkstring(L, 2);
  if (lua_isstring(L, 3) && !lua_isnumber(L, 3)) {
    check_status(L, model, opcost_model_bind_dim_formula(model, name, lua_tostring(L, 3)));
    return 0;
  }
  int64_t size = luaL_optinteger(L, 3, OPCOST_UNKNOWN_DIM);
  check_status(L, model, opcost_model_bind_dim(model, name, size));
  return 0;
}

/* Pops a number or a boolean, and returns whether it is whole. */
static bool pop_number(int64_t *integer, double *real, lua_State *L) {
  int type = lua_type(L, -1);
  luaL_argcheck(L, type == LUA_TNUMBER || type == LUA_TBOOLEAN, 3, "a list of numbers expected");
  int whole = 1;
  *integer = type == LUA_TBOOLEAN ? lua_toboolean(L, -1) : lua_tointegerx(L, -1, &whole);
  *real = whole ? (double)*integer : lua_tonumber(L, -1);
  lua_pop(L, 1);
  return whole;
}

/* The arguments, a name and a list, as a tensor's name and value. Its arrays stay on the stack. */
static opcost_tensor check_numbers(lua_State *L) {
  const char *name = luaL_checkstring(L, 2);
  luaL_checktype(L, 3, LUA_TTABLE);
  size_t count = lua_rawlen(L, 3);
  int64_t *integers = lua_newuserdatauv(L, count * sizeof *integers, 0);
  double *reals = lua_newuserdatauv(L, count * sizeof *reals, 0);
  bool all_whole = true;
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, 3, (lua_Integer)i + 1);
    all_whole &= pop_number(&integers[i], &reals[i], L);
  }
  return (opcost_tensor){name, .value_count = count, .integers = all_whole ? integers : NULL,
                         .reals = reals};
}

static int model_set_input(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  opcost_tensor dims = check_numbers(L);
  luaL_argcheck(L, dims.integers && dims.value_count <= INT_MAX, 3, "dims are whole numbers");
  opcost_tensor input = {dims.name, .rank = (int)dims.value_count, .dims = dims.integers};
  check_status(L, model, opcost_model_set_input(model, &input));
  return 0;
}

static int model_set_value(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  opcost_tensor input = check_numbers(L);
  check_status(L, model, opcost_model_set_value(model, &input));
  return 0;
}

static int model_fetch(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  check_status(L, model, opcost_model_fetch(model, luaL_checkstring(L, 2)));
  return 0;
}

static int model_donate(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  check_status(L, model, opcost_model_donate(model, luaL_checkstring(L, 2)));
  return 0;
}

static void measure_nodes(lua_State *L, opcost_model *model) {
  lua_pushnil(L);
  while (lua_next(L, 2)) {
    int whole = 0;
    int64_t time_ns = lua_tointegerx(L, -1, &whole);
    bool named = lua_type(L, -2) == LUA_TSTRING;
    luaL_argcheck(L, whole && named, 2, "whole nanoseconds by node name expected");
    check_status(L, model, opcost_model_measure(model, lua_tostring(L, -2), time_ns));
    lua_pop(L, 1);
  }
}

static int model_measure(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  if (lua_istable(L, 2))
    measure_nodes(L, model);
  else
    check_status(L, model, opcost_model_measure_file(model, luaL_checkstring(L, 2)));
  return 0;
}

static int model_read_measurements(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  size_t size = 0;
  const char *bytes = luaL_checklstring(L, 2, &size);
  const char *name = luaL_optstring(L, 3, NULL);
  check_status(L, model, opcost_model_read_measurements(model, bytes, size, name));
  return 0;
}

static int model_rewrite(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  luaL_checkany(L, 2);
  lua_settop(L, 3);
  check_status(L, model, opcost_lua_add_rewrite(model, L, 2, 3));
  return 0;
}

static int model_clear_rewrites(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  check_status(L, model, opcost_model_clear_rewrites(model));
  return 0;
}

static int model_clear_fetches(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  check_status(L, model, opcost_model_clear_fetches(model));
  return 0;
}

static int model_clear_measurements(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  check_status(L, model, opcost_model_clear_measurements(model));
  return 0;
}

/* The copy's parent is the engine, so the original can be collected. */
static int model_copy(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  lua_getiuservalue(L, 1, 1);
  oc_userdata *made = oc_push_userdata(L, OC_MODEL_TYPE, lua_gettop(L));
  check_status(L, model, opcost_model_copy(&made->model, model));
  oc_note_allocation(L, opcost_model_memory(made->model));
  return 1;
}

static int model_replace_node(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  const char *name = luaL_checkstring(L, 2);
  luaL_checktype(L, 3, LUA_TTABLE);
  check_status(L, model, opcost_lua_replace_node(model, name, L, 3));
  return 0;
}

static int model_insert_node(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  const char *after = luaL_optstring(L, 2, NULL);
  luaL_checktype(L, 3, LUA_TTABLE);
  check_status(L, model, opcost_lua_insert_node(model, after, L, 3));
  return 0;
}

static int model_remove_node(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  check_status(L, model, opcost_model_remove_node(model, luaL_checkstring(L, 2)));
  return 0;
}

static int model_add_weight(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  luaL_checktype(L, 2, LUA_TTABLE);
  check_status(L, model, opcost_lua_add_weight(model, L, 2));
  return 0;
}

static int model_graph(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  check_status(L, model, opcost_lua_push_graph(L, model));
  return 1;
}

static int model_info(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  check_status(L, model, opcost_lua_push_info(L, model));
  return 1;
}

static int model_estimate(lua_State *L) {
  opcost_model *model = oc_check_model(L);
  size_t bytes_before = opcost_model_memory(model);
  oc_userdata *made = oc_push_userdata(L, OC_REPORT_TYPE, 1);
  check_status(L, model, opcost_estimate(&made->report, model));
  /* A caller who closes each report leaves nothing to collect, and should not pay for a search. */
  bool others_are_open = made->parent->children > 1;
  if (others_are_open || opcost_model_memory(model) > bytes_before)
    oc_note_allocation(L, opcost_report_memory(made->report));
  return 1;
}

const luaL_Reg oc_model_methods[] = {
    {"bind_dim", model_bind_dim},
    {"set_input", model_set_input},
    {"set_value", model_set_value},
    {"fetch", model_fetch},
    {"donate", model_donate},
    {"measure", model_measure},
    {"read_measurements", model_read_measurements},
    {"info", model_info},
    {"estimate", model_estimate},
    {"graph", model_graph},
    {"rewrite", model_rewrite},
    {"clear_rewrites", model_clear_rewrites},
    {"clear_fetches", model_clear_fetches},
    {"clear_measurements", model_clear_measurements},
    {"copy", model_copy},
    {"replace_node", model_replace_node},
    {"insert_node", model_insert_node},
    {"remove_node", model_remove_node},
    {"add_weight", model_add_weight},
    {NULL, NULL},
};
