#include "script/work_table.h"

#include <math.h>
#include <string.h>

#include "base/checked.h"
#include "script/description.h"
#include "script/kernel_table.h"
#include "script/keys.h"

/* clang-format off */
#define WORK_FIELDS(X)                                                                             \
  X(macs) X(ops) X(read) X(written) X(unit) X(dtype) X(compute_efficiency) X(memory_efficiency)    \
  X(launches) X(overhead_ns) X(stall_ns) X(floor_ns) X(link_ns) X(alias) X(fused_into)             \
  X(persistent) X(persistent_bytes) X(params) X(output_bytes) X(workspace_bytes) X(layout)         \
  X(compute_ns) X(time_ns) X(cost) X(inaccurate) X(unknown_shapes) X(family) X(geometry)           \
  X(kernel) X(kernels) X(packed) X(stored_bytes) X(capacity_bytes) X(recomputed_macs)              \
  X(uncalibrated)
/* clang-format on */
#define AS_CONSTANT(name) FIELD_##name,
#define AS_TEXT(name) #name,
typedef enum field { WORK_FIELDS(AS_CONSTANT) FIELD_COUNT } field;
static const char *const field_names[] = {WORK_FIELDS(AS_TEXT)};

void oc_define_work_fields(oc_script *script) {
  oc_keep_names(script, &script->work_fields, field_names, FIELD_COUNT);
}

typedef struct reader {
  lua_State *L;
  const oc_call *call;
  const oc_context *context;
  const oc_step *step;
  int at[FIELD_COUNT]; /* where each field's value is on the stack; 0 if it is not given */
} reader;

/* A value as a message shows it. */
static const char *shown(lua_State *L, int at) {
  switch (lua_type(L, at)) {
  case LUA_TSTRING: return lua_pushfstring(L, "\"%s\"", lua_tostring(L, at));
  case LUA_TNUMBER: return isnan(lua_tonumber(L, at)) ? "NaN" : luaL_tolstring(L, at, NULL);
  case LUA_TBOOLEAN: return luaL_tolstring(L, at, NULL);
  default: return lua_pushfstring(L, "a %s", luaL_typename(L, at));
  }
}

static _Noreturn void refuse(const reader *r, field f, int at, const char *wanted) {
  luaL_error(r->L, "work field '%s' must be %s, not %s", field_names[f], wanted, shown(r->L, at));
  __builtin_unreachable();
}

static double real_at(const reader *r, field f, int at) {
  double x = lua_tonumber(r->L, at);
  if (lua_type(r->L, at) != LUA_TNUMBER || !isfinite(x)) refuse(r, f, at, "a finite number");
  if (x < 0 && !r->context->policy.negative_work) refuse(r, f, at, "0 or more");
  return x;
}

static int64_t count_at(const reader *r, field f, int at) {
  if (!lua_isinteger(r->L, at))
    return oc_round_up(r->context->script->guard, real_at(r, f, at), field_names[f]);
  int64_t count = lua_tointeger(r->L, at);
  if (count < 0 && !r->context->policy.negative_work) refuse(r, f, at, "0 or more");
  return count;
}

static int64_t count(const reader *r, field f, int64_t otherwise) {
  return r->at[f] ? count_at(r, f, r->at[f]) : otherwise;
}

static double real(const reader *r, field f) { return r->at[f] ? real_at(r, f, r->at[f]) : 0; }

static double efficiency(const reader *r, field f) {
  double share = r->at[f] ? real(r, f) : 1;
  if (share <= 0) refuse(r, f, r->at[f], "above 0");
  return share;
}

static bool flag(const reader *r, field f, bool otherwise) {
  if (r->at[f] && !lua_isboolean(r->L, r->at[f])) refuse(r, f, r->at[f], "true or false");
  return r->at[f] ? lua_toboolean(r->L, r->at[f]) : otherwise;
}

static const char *text_at(const reader *r, field f, int at) {
  if (!at) return NULL;
  if (lua_type(r->L, at) != LUA_TSTRING) refuse(r, f, at, "a string");
  return oc_intern_string(r->context->pool, lua_tostring(r->L, at));
}

static uint32_t input_at(const reader *r, field f, int at) {
  if (!at) return OC_NONE;
  lua_Integer i = lua_isinteger(r->L, at) ? lua_tointeger(r->L, at) : 0;
  if (i < 1 || i > r->step->node->input_count) refuse(r, f, at, "the number of one of the inputs");
  return (uint32_t)i - 1;
}

/* Where a field that may be a table by operand has its value for one; 0 if it has none. A table's
 * entry is put in the slot at the top of the stack. */
static int entry(const reader *r, field f, uint32_t operand) {
  if (!r->at[f] || !lua_istable(r->L, r->at[f])) return r->at[f];
  lua_pop(r->L, 1);
  return lua_rawgeti(r->L, r->at[f], operand + 1) == LUA_TNIL ? 0 : lua_gettop(r->L);
}

static const oc_tensor *operand_tensor(const reader *r, field side, uint32_t i) {
  const oc_plan *plan = r->context->plan;
  uint32_t value = side == FIELD_read ? oc_step_links(plan, r->step)[i] : r->step->first_output + i;
  return plan->values.items[value].tensor;
}

/* The cache model needs the bytes of each operand, so a total is shared out by their sizes. */
static void share_out(oc_operand *operands, uint32_t count, int64_t total) {
  double size = 0;
  for (uint32_t i = 0; i < count; i++) size += (double)operands[i].bytes;
  for (uint32_t i = 0; i < count; i++) {
    double share = size > 0 ? (double)operands[i].bytes / size : 0;
    operands[i].moved = share < 1 ? (int64_t)((double)total * share) : total;
  }
}

static bool gives_total(const reader *r, field side) {
  return r->at[side] && !lua_istable(r->L, r->at[side]);
}

static int64_t moved_by_default(const reader *r, field side, const oc_operand *operand,
                                uint32_t i) {
  if (side == FIELD_written && operand->alias != OC_NONE) return 0;
  r->call->reads->unknown |= !operand_tensor(r, side, i)->known;
  return operand->bytes;
}

static int64_t traffic(const reader *r, field side, oc_operand *operands, uint32_t operand_count,
                       bool all_views) {
  oc_guard *guard = r->context->script->guard;
  for (uint32_t i = 0; i < operand_count; i++)
    operands[i].bytes = oc_bytes(guard, &r->context->policy.sizing, operand_tensor(r, side, i));
  int64_t total = 0;
  if (gives_total(r, side)) {
    total = count(r, side, 0);
    share_out(operands, operand_count, total);
    return total;
  }
  for (uint32_t i = 0; i < operand_count; i++) {
    int given = entry(r, side, i);
    operands[i].moved = 0;
    if (given)
      operands[i].moved = count_at(r, side, given);
    else if (!all_views)
      operands[i].moved = moved_by_default(r, side, &operands[i], i);
    total = oc_add(guard, total, operands[i].moved, "the count of bytes moved");
  }
  return total;
}

static void read_packed(const reader *r, oc_work *work) {
  int given = r->at[FIELD_packed];
  if (given && !lua_istable(r->L, given)) refuse(r, FIELD_packed, given, "a table by input");
  for (uint32_t i = 0; i < r->step->node->input_count; i++) {
    int values = entry(r, FIELD_packed, i);
    work->inputs[i].packed = values ? count_at(r, FIELD_packed, values) : 0;
  }
}

static void read_operands(const reader *r, oc_work *work) {
  bool all_views = r->at[FIELD_alias] != 0;
  lua_pushnil(r->L); /* entry()'s slot */
  for (uint32_t i = 0; i < r->step->output_count; i++) {
    work->outputs[i].alias = input_at(r, FIELD_alias, entry(r, FIELD_alias, i));
    work->outputs[i].layout = text_at(r, FIELD_layout, entry(r, FIELD_layout, i));
    all_views &= work->outputs[i].alias != OC_NONE;
  }
  read_packed(r, work);
  work->fused_into = input_at(r, FIELD_fused_into, r->at[FIELD_fused_into]);
  all_views |= work->fused_into != OC_NONE;
  work->read = traffic(r, FIELD_read, work->inputs, r->step->node->input_count, all_views);
  work->written = traffic(r, FIELD_written, work->outputs, r->step->output_count, all_views);
}

static void read_memory(const reader *r, oc_work *work) {
  int64_t own_bytes = 0;
  for (uint32_t i = 0; i < r->step->output_count; i++)
    if (work->outputs[i].alias == OC_NONE)
      own_bytes = oc_add(r->context->script->guard, own_bytes, work->outputs[i].bytes,
                         "the size of the outputs");
  work->params = count(r, FIELD_params, 0);
  bool holds_weights = work->params > 0 || count(r, FIELD_persistent_bytes, 0) > 0;
  work->persistent = flag(r, FIELD_persistent, holds_weights);
  work->persistent_bytes = count(r, FIELD_persistent_bytes, work->persistent ? own_bytes : 0);
  work->output_bytes = count(r, FIELD_output_bytes, work->persistent ? 0 : own_bytes);
  work->workspace_bytes = count(r, FIELD_workspace_bytes, 0);
  int64_t unplaced = work->output_bytes; /* a figure given for all outputs goes to the first */
  for (uint32_t i = 0; i < r->step->output_count; i++) {
    oc_operand *output = &work->outputs[i];
    output->allocated = 0;
    if (output->alias != OC_NONE) continue;
    output->allocated = work->output_bytes == own_bytes ? output->bytes : unplaced;
    unplaced = 0;
  }
}

static void read_stored(const reader *r, oc_work *work) {
  work->stored_bytes = count(r, FIELD_stored_bytes, 0);
  work->capacity_bytes = count(r, FIELD_capacity_bytes, INT64_MAX);
  bool gives_view = r->step->output_count && work->outputs[0].alias != OC_NONE;
  if (work->stored_bytes && !gives_view)
    luaL_error(r->L, "work field 'stored_bytes' needs an 'alias' for the first output");
}

static oc_dtype working_dtype(const reader *r) {
  if (r->at[FIELD_dtype]) return oc_check_dtype(r->context->script, r->at[FIELD_dtype]);
  if (r->step->node->input_count) return operand_tensor(r, FIELD_read, 0)->dtype;
  return r->step->output_count ? operand_tensor(r, FIELD_written, 0)->dtype : OC_UNKNOWN;
}

static oc_unit working_unit(const reader *r) {
  const char *unit = text_at(r, FIELD_unit, r->at[FIELD_unit]);
  if (!unit) return OC_UNIT_BY_KIND;
  if (strcmp(unit, "vector") == 0) return OC_VECTOR;
  if (strcmp(unit, "matrix") != 0) refuse(r, FIELD_unit, r->at[FIELD_unit], "'vector' or 'matrix'");
  return OC_MATRIX;
}

static void read_timing(const reader *r, oc_work *work) {
  oc_guard *guard = r->context->script->guard;
  work->macs = count(r, FIELD_macs, 0);
  work->recomputed_macs = count(r, FIELD_recomputed_macs, 0);
  work->ops = count(r, FIELD_ops, 0);
  int64_t operations = oc_add(guard, oc_multiply(guard, 2, work->macs, "the count of FLOPs"),
                              work->ops, "the count of FLOPs");
  work->unit = working_unit(r);
  work->dtype = working_dtype(r);
  work->compute_efficiency = efficiency(r, FIELD_compute_efficiency);
  work->memory_efficiency = efficiency(r, FIELD_memory_efficiency);
  bool has_work = work->macs || work->ops || work->read || work->written;
  work->launches = count(r, FIELD_launches, has_work ? 1 : 0);
  work->overhead_ns = real(r, FIELD_overhead_ns);
  work->stall_ns = real(r, FIELD_stall_ns);
  work->floor_ns = real(r, FIELD_floor_ns);
  work->link_ns = real(r, FIELD_link_ns);
  work->compute_ns = count(r, FIELD_compute_ns, 0);
  work->time_ns = count(r, FIELD_time_ns, 0);
  work->cost = count(r, FIELD_cost, r->context->policy.unitless ? operations : 0);
}

static void read_kernels(const reader *r, oc_work *work) {
  oc_guard *guard = r->context->script->guard;
  work->kernel = text_at(r, FIELD_kernel, r->at[FIELD_kernel]);
  oc_read_kernels(work, r->context, r->at[FIELD_kernels]);
  work->read = oc_add(guard, work->read, work->others_read, "the count of bytes read");
  work->written = oc_add(guard, work->written, work->others_written, "the count of bytes written");
}

static bool lacks_dtype(const oc_tensor *tensor) {
  return tensor->dtype == OC_UNKNOWN && tensor->known && !tensor->absent;
}

/* Such an operand has no bytes, so traffic or memory is too low. */
static bool has_operand_without_dtype(const reader *r, const oc_work *work) {
  for (uint32_t i = 0; work->launches && i < r->step->node->input_count; i++)
    if (lacks_dtype(operand_tensor(r, FIELD_read, i))) return true;
  for (uint32_t i = 0; i < r->step->output_count; i++) {
    bool is_view = work->outputs[i].alias != OC_NONE;
    if (!is_view && lacks_dtype(operand_tensor(r, FIELD_written, i))) return true;
  }
  return false;
}

/* Why the work is a guess, where its rule does not say. NULL if it is none. */
static const char *default_reason(const reader *r, const oc_work *work) {
  const oc_policy *policy = &r->context->policy;
  if (work->unknown_shapes) return "a dim is unknown";
  if (policy->unitless || !policy->sizing.assume_dims) return NULL;
  return has_operand_without_dtype(r, work) ? "a dtype is unknown" : NULL;
}

static void read_marks(const reader *r, oc_work *work) {
  int given = r->at[FIELD_inaccurate];
  work->uncalibrated = text_at(r, FIELD_uncalibrated, r->at[FIELD_uncalibrated]);
  work->unknown_shapes = flag(r, FIELD_unknown_shapes, r->call->reads->unknown);
  if (!given)
    work->reason = default_reason(r, work);
  else if (!lua_isboolean(r->L, given))
    work->reason = text_at(r, FIELD_inaccurate, given);
  else
    work->reason = lua_toboolean(r->L, given) ? "its rule says so" : NULL;
}

static void read_family(const reader *r, oc_work *work) {
  int geometry = r->at[FIELD_geometry];
  work->family = text_at(r, FIELD_family, r->at[FIELD_family]);
  work->computes = NULL;
  if (!work->family || !geometry || !lua_istable(r->L, geometry)) return;
  if (lua_getfield(r->L, geometry, "computes") == LUA_TSTRING)
    work->computes = text_at(r, FIELD_geometry, lua_gettop(r->L));
  lua_pop(r->L, 1);
}

static oc_given given_fields(const reader *r) {
  return (oc_given){.compute_ns = r->at[FIELD_compute_ns],
                    .time_ns = r->at[FIELD_time_ns],
                    .cost = r->at[FIELD_cost],
                    .launches = r->at[FIELD_launches],
                    .dtype = r->at[FIELD_dtype],
                    .read = r->at[FIELD_read],
                    .written = r->at[FIELD_written],
                    .read_total = gives_total(r, FIELD_read),
                    .written_total = gives_total(r, FIELD_written)};
}

void oc_read_work(oc_work *work, const oc_call *call) {
  const oc_context *context = call->context;
  reader r = {context->script->L, call, context, &context->plan->steps.items[call->step], {0}};
  int top = lua_gettop(r.L);
  const oc_name_index *names = &context->script->work_fields;
  oc_reserve_stack(context->script, oc_spread_slots(names));
  if (!oc_spread_fields(r.at, names, r.L, top))
    oc_check_keys(r.L, top, "work", field_names, FIELD_COUNT);
  read_operands(&r, work);
  read_memory(&r, work);
  read_stored(&r, work);
  read_timing(&r, work);
  read_kernels(&r, work);
  read_marks(&r, work);
  read_family(&r, work);
  work->gives = given_fields(&r);
  lua_settop(r.L, top);
}
