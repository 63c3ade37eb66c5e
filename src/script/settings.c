#include "script/settings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/checked.h"
#include "script/attr_table.h"
#include "script/description.h"
#include "script/fields.h"

/* The tables that are read here come from the runtime, which has checked their types. */

static void read_by_dtype(double *out, const oc_script *script, const char *name) {
  lua_State *L = script->L;
  if (lua_getfield(L, -1, name) == LUA_TTABLE)
    for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1))
      out[oc_check_dtype(script, -2)] = lua_tonumber(L, -1);
  lua_pop(L, 1);
}

void oc_record_device(oc_device *out, oc_script *script, const oc_attr *table) {
  lua_State *L = script->L;
  if (!script->call) script->instructions = 0;
  oc_push_field(script, OC_KEPT_RUNTIME, "figures");
  if (table) oc_push_attr(script, table);
  lua_call(L, table != NULL, 1);
  *out = (oc_device){
      .gigaops = oc_get_number(L, "gigaops", 1),
      .gb_per_sec = oc_get_number(L, "gb_per_sec", 1),
      .intermediate_read_gb_per_sec = oc_get_number(L, "intermediate_read_gb_per_sec", INFINITY),
      .intermediate_write_gb_per_sec = oc_get_number(L, "intermediate_write_gb_per_sec", INFINITY),
      .intermediate_bytes = oc_get_number(L, "intermediate_bytes", 0),
      .resident_bytes = oc_get_number(L, "resident_bytes", INFINITY),
      .launch_ns = oc_get_number(L, "launch_ns", 0),
      .record_launch_ns = oc_get_number(L, "record_launch_ns", 0),
      .miss_ns = oc_get_number(L, "miss_ns", 0),
      .overlap_exponent = oc_get_number(L, "overlap_exponent", INFINITY),
      .overlap = oc_get_flag(L, "overlap", false),
      .residency = oc_get_flag(L, "residency", false)};
  if (lua_getfield(L, -1, "peaks") == LUA_TTABLE) {
    read_by_dtype(out->peaks[OC_VECTOR], script, "vector");
    read_by_dtype(out->peaks[OC_MATRIX], script, "matrix");
  }
  lua_pop(L, 2);
}

static oc_sizing read_sizing(const oc_script *script) {
  enum { WIDEST = 1 << 20 };
  oc_sizing sizing = oc_default_sizing();
  double bits[OC_DTYPE_COUNT];
  for (int i = 0; i < OC_DTYPE_COUNT; i++) bits[i] = sizing.bits[i];
  read_by_dtype(bits, script, "widths");
  for (int i = 0; i < OC_DTYPE_COUNT; i++) {
    if (!(bits[i] >= 0 && bits[i] <= WIDEST))
      luaL_error(script->L, "option 'widths': a dtype has 0 to %d bits", WIDEST);
    sizing.bits[i] = (int)bits[i];
  }
  sizing.assume_dims = oc_get_flag(script->L, "assume_dims", true);
  return sizing;
}

static void read_options(oc_settings *settings, const oc_script *script) {
  lua_State *L = script->L;
  const char *schedule = oc_get_text(L, "schedule");
  bool takes_ready = schedule && strcmp(schedule, "ready") == 0;
  const char *variable = oc_get_text(L, "measured_env");
  snprintf(settings->measured_env, sizeof settings->measured_env, "%s", variable ? variable : "");
  bool each_function = oc_get_flag(L, "each_function", false);
  settings->policy =
      (oc_policy){.sizing = read_sizing(script),
                  .schedule = takes_ready ? OC_SCHEDULE_READY : OC_SCHEDULE_ORDER,
                  .control_bytes = oc_round_up(script->guard, oc_get_number(L, "control_bytes", 0),
                                               "control_bytes"),
                  .residency = oc_get_flag(L, "residency", false),
                  .repeated = oc_get_flag(L, "repeated", false),
                  .enter = oc_get_flag(L, "enter", true) && !each_function,
                  .each_function = each_function,
                  .negative_work = oc_get_flag(L, "negative_work", false),
                  .unitless = oc_get_flag(L, "unitless", false)};
}

void oc_use_evaluator(const oc_script *script, int at) {
  static const struct {
    const char *name;
    oc_kept kept;
  } fields[] = {{"shape", OC_KEPT_SHAPE},       {"cost_rules", OC_KEPT_COST_RULES},
                {"ctx", OC_KEPT_CTX},           {"work_defaults", OC_KEPT_WORK_DEFAULTS},
                {"defaults", OC_KEPT_DEFAULTS}, {"record_defaults", OC_KEPT_RECORD_DEFAULTS}};
  lua_State *L = script->L;
  for (size_t i = 0; i < OC_COUNT(fields); i++) {
    lua_getfield(L, at, fields[i].name);
    oc_keep(script, fields[i].kept);
  }
  lua_pushvalue(L, at);
  oc_keep(script, OC_KEPT_EVALUATOR);
}

void oc_prepare(oc_script *script, oc_settings *settings) {
  lua_State *L = script->L;
  int evaluator = lua_gettop(L) + 1;
  oc_push_field(script, OC_KEPT_RUNTIME, "prepare");
  lua_call(L, 0, 5);
  settings->revision = lua_tointeger(L, -3);
  settings->rules_revision = lua_tointeger(L, -2);
  settings->first_revision = lua_tointeger(L, -1);
  lua_pop(L, 3);
  read_options(settings, script);
  oc_use_evaluator(script, evaluator);
  lua_pop(L, 2);
  script->settings = settings;
  settings->device_reads = (oc_reads){.device = true};
  script->device_reads = &settings->device_reads;
  oc_record_device(&settings->device, script, NULL);
  script->device_reads = NULL;
}

oc_reads oc_changes_since(oc_script *script, int64_t revision) {
  lua_State *L = script->L;
  oc_push_field(script, OC_KEPT_RUNTIME, "changes");
  lua_pushinteger(L, revision);
  lua_call(L, 1, 2);
  oc_reads changes = {.device = lua_toboolean(L, -2)};
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; lua_pop(L, 1), i++)
    oc_note_param(&changes, (size_t)lua_tointeger(L, -1));
  lua_pop(L, 3);
  return changes;
}
