#include "script/kernel_table.h"

#include <math.h>

#include "base/checked.h"
#include "script/call.h"
#include "script/keys.h"
#include "script/settings.h"

enum { MOST_KERNELS = 1024 }; /* in one list; each may be launched any number of times */

typedef enum field { NAME, COUNT, BEFORE, READ, WRITTEN, COMPUTE_NS, STALL_NS, OVERHEAD_NS } field;
static const char *const field_names[] = {"name",    "count",      "before",   "read",
                                          "written", "compute_ns", "stall_ns", "overhead_ns"};

/* The value at the top of the stack. */
static double amount(lua_State *L, field f) {
  double value = lua_tonumber(L, -1);
  if (lua_type(L, -1) != LUA_TNUMBER || !isfinite(value) || value < 0)
    luaL_error(L, "kernel field '%s' must be a finite number, 0 or more", field_names[f]);
  return value;
}

static const char *name(lua_State *L, oc_pool *pool) {
  if (lua_type(L, -1) != LUA_TSTRING) luaL_error(L, "kernel field 'name' must be a string");
  return oc_intern_string(pool, lua_tostring(L, -1));
}

static oc_kernel read_kernel(const oc_context *context, int at) {
  lua_State *L = context->script->L;
  oc_guard *guard = context->script->guard;
  if (!lua_istable(L, at)) luaL_error(L, "a kernel is a table, not a %s", luaL_typename(L, at));
  oc_kernel kernel = {.name = "kernel", .count = 1};
  oc_check_keys(L, at, "kernel", field_names, OC_COUNT(field_names));
  for (field f = 0; f < OC_COUNT(field_names); lua_pop(L, 1), f++) {
    if (lua_getfield(L, at, field_names[f]) == LUA_TNIL) continue;
    switch (f) {
    case NAME: kernel.name = name(L, context->pool); break;
    case COUNT: kernel.count = oc_round_up(guard, amount(L, f), field_names[f]); break;
    case BEFORE: kernel.before = lua_toboolean(L, -1); break;
    case READ: kernel.read = oc_round_up(guard, amount(L, f), field_names[f]); break;
    case WRITTEN: kernel.written = oc_round_up(guard, amount(L, f), field_names[f]); break;
    case COMPUTE_NS: kernel.compute_ns = amount(L, f); break;
    case STALL_NS: kernel.stall_ns = amount(L, f); break;
    case OVERHEAD_NS: kernel.overhead_ns = amount(L, f); break;
    }
  }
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
