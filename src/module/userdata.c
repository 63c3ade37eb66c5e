#include "module/userdata.h"

#include <limits.h>

oc_userdata *oc_push_userdata(lua_State *L, const char *type, int parent) {
  oc_userdata *userdata = lua_newuserdatauv(L, sizeof *userdata, 1);
  *userdata = (oc_userdata){0};
  luaL_setmetatable(L, type);
  if (!parent) return userdata;
  lua_pushvalue(L, parent);
  lua_setiuservalue(L, -2, 1);
  userdata->parent = lua_touserdata(L, parent);
  userdata->parent->children++;
  return userdata;
}

static const oc_userdata *check_open(lua_State *L, const char *type) {
  const oc_userdata *userdata = luaL_checkudata(L, 1, type);
  if (!userdata->handle) luaL_error(L, "this %s is closed", type);
  return userdata;
}

opcost_engine *oc_check_engine(lua_State *L) { return check_open(L, OC_ENGINE_TYPE)->engine; }

opcost_model *oc_check_model(lua_State *L) {
  opcost_model *model = check_open(L, OC_MODEL_TYPE)->model;
  if (!opcost_model_engine(model)) luaL_error(L, "the engine is closed");
  return model;
}

opcost_report *oc_check_report(lua_State *L) {
  opcost_report *report = check_open(L, OC_REPORT_TYPE)->report;
  if (!opcost_report_engine(report)) luaL_error(L, "the engine is closed");
  return report;
}

/* Empties the userdata, and returns the handle that it had. */
static void *take_handle(oc_userdata *userdata) {
  void *handle = userdata->handle;
  if (userdata->parent) userdata->parent->children--;
  userdata->parent = NULL;
  userdata->handle = NULL;
  return handle;
}

int oc_close_engine(lua_State *L) {
  oc_userdata *userdata = luaL_checkudata(L, 1, OC_ENGINE_TYPE);
  if (userdata->engine && opcost_engine_is_busy(userdata->engine))
    return luaL_error(L, "a rule cannot close its own engine");
  opcost_engine_free(take_handle(userdata));
  return 0;
}

/* While rules run, only the collector may free a model or a report, since it takes none that is in
 * use. Unlike the end of a block, it passes no second argument. */
static void check_may_close(lua_State *L, const opcost_engine *engine) {
  bool by_collector = lua_gettop(L) == 1;
  if (engine && opcost_engine_is_busy(engine) && !by_collector)
    luaL_error(L, "a rule cannot close a model or a report of its own engine");
}

int oc_close_model(lua_State *L) {
  oc_userdata *userdata = luaL_checkudata(L, 1, OC_MODEL_TYPE);
  if (userdata->model) check_may_close(L, opcost_model_engine(userdata->model));
  opcost_model_free(take_handle(userdata));
  return 0;
}

int oc_close_report(lua_State *L) {
  oc_userdata *userdata = luaL_checkudata(L, 1, OC_REPORT_TYPE);
  if (userdata->report) check_may_close(L, opcost_report_engine(userdata->report));
  opcost_report_free(take_handle(userdata));
  return 0;
}

void oc_check_status(lua_State *L, const opcost_engine *engine, opcost_status status) {
  if (status == OPCOST_OK) return;
  lua_pushstring(L, opcost_engine_error(engine));
  lua_error(L);
}

void oc_note_allocation(lua_State *L, size_t bytes) {
  int kilobytes = (int)(bytes / 1024 % INT_MAX + 1);
  if (lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, kilobytes);
}
