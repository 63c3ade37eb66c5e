#include "script/kernel_table.h"

#include <math.h>

#include "base/checked.h"
#include "script/call.h"
#include "script/keys.h"
#include "script/settings.h"

enum { MOST_KERNELS = 1024 }; /* in one list; each may be launched any number of times */

typedef enum field {
  NAME,
  COUNT,
  BEFORE,
  READ,
  WRITTEN,
  COMPUTE_NS,
  STALL_NS,
  OVERHEAD_NS,
  FIELD_COUNT
} field;
static const char *const field_names[] = {"name",    "count",      "before",   "read",
                                          "written", "compute_ns", "stall_ns", "overhead_ns"};

void oc_define_kernel_fields(oc_script *script) {
  oc_keep_names(script, &script->kernel_fields, field_names, FIELD_COUNT);
}

/* `at` has the stack index of each field's value, or 0. */
static double amount(lua_State *L, const int *at, field f) {
  if (!at[f]) return 0;
  double value = lua_tonumber(L, at[f]);
  if (lua_type(L, at[f]) != LUA_TNUMBER || !isfinite(value) || value < 0)
    luaL_error(L, "kernel field '%s' must be a finite number, 0 or more", field_names[f]);
  return value;
}

static int64_t whole_amount(const oc_script *script, const int *at, field f) {
  return oc_round_up(script->guard, amount(script->L, at, f), field_names[f]);
}

static const char *kernel_name(const oc_context *context, int at) {
  lua_State *L = context->script->L;
  if (!at) return "kernel";
  if (lua_type(L, at) != LUA_TSTRING) luaL_error(L, "kernel field 'name' must be a string");
  return oc_intern_string(context->pool, lua_tostring(L, at));
}

static oc_kernel read_kernel(const oc_context *context, int table) {
  const oc_script *script = context->script;
  lua_State *L = script->L;
  if (!lua_istable(L, table))
    luaL_error(L, "a kernel is a table, not a %s", luaL_typename(L, table));
  int top = lua_gettop(L);
  int at[FIELD_COUNT] = {0};
  oc_reserve_stack(script, oc_spread_slots(&script->kernel_fields));
  if (!oc_spread_fields(at, &script->kernel_fields, L, table))
    oc_check_keys(L, table, "kernel", field_names, FIELD_COUNT);
  oc_spread_inherited(at, &script->kernel_fields, L, table);

  oc_kernel kernel = {.name = kernel_name(context, at[NAME])};
  kernel.count = at[COUNT] ? whole_amount(script, at, COUNT) : 1;
  kernel.before = at[BEFORE] && lua_toboolean(L, at[BEFORE]);
  kernel.read = whole_amount(script, at, READ);
  kernel.written = whole_amount(script, at, WRITTEN);
  kernel.compute_ns = amount(L, at, COMPUTE_NS);
  kernel.stall_ns = amount(L, at, STALL_NS);
  kernel.overhead_ns = amount(L, at, OVERHEAD_NS);
  lua_settop(L, top);
  return kernel;
}

void oc_read_kernels(oc_work *work, const oc_context *context, int at) {
  lua_State *L = context->script->L;
  oc_guard *guard = context->script->guard;
  oc_arena *arena = context->work_arena ? context->work_arena : context->pool->arena;
  work->others.count = 0;
  work->others_read = work->others_written = 0;
  if (!at) return;
  bool is_list = lua_istable(L, at);
  if (is_list && !lua_rawlen(L, at)) {
    lua_pushnil(L);
    is_list = !lua_next(L, at);
  }
  if (!is_list) luaL_error(L, "work field 'kernels' must be a list of kernels");
  size_t count = lua_rawlen(L, at);
  if (count > MOST_KERNELS) luaL_error(L, "more kernels than the limit of %d", MOST_KERNELS);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, at, (lua_Integer)i + 1);
    oc_kernel kernel = read_kernel(context, lua_gettop(L));
    lua_pop(L, 1);
    if (!kernel.count) continue;
    *OC_PUSH(arena, work->others) = kernel;
    oc_accumulate(guard, &work->others_read, kernel.read, kernel.count, "the count of bytes read");
    oc_accumulate(guard, &work->others_written, kernel.written, kernel.count,
                  "the count of bytes written");
  }
}

/* The figures by which the running rule's op will be timed. The rule then depends on them. */
static const oc_device *device_of_call(oc_script *script) {
  oc_call *call = script->call;
  if (call->phase < OC_COSTING) luaL_error(script->L, "only a cost rule can ask for a time");
  oc_add_reads(call->reads, &script->settings->device_reads);
  const oc_node_extra *extra = call->context->plan->steps.items[call->step].node->extra;
  if (!extra || !extra->device) return &script->settings->device;
  if (!call->record_device) {
    oc_device *device = OC_NEW(&script->scratch, oc_device, 1);
    oc_record_device(device, script, extra->device);
    call->record_device = device;
  }
  return call->record_device;
}

int oc_native_time(lua_State *L) {
  oc_script *script = oc_running_script(L);
  const oc_device *device = device_of_call(script);
  oc_kernel kernel = read_kernel(script->call->context, 1);
  lua_pushinteger(L, oc_time_other(script->guard, device, &kernel, device->overlap).time_ns);
  return 1;
}

int oc_native_evicted(lua_State *L) {
  const oc_device *device = device_of_call(oc_running_script(L));
  lua_pushnumber(L, 1 - oc_cached_share(device, luaL_checknumber(L, 1)));
  return 1;
}
