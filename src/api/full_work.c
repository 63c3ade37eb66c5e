#include "api/full_work.h"

#include <string.h>

#include "script/fields.h"
#include "script/work_table.h"

enum { NONE = -1 };

/* ---- From the table ---- */

static int64_t input_or_none(uint32_t input) { return input == OC_NONE ? NONE : (int64_t)input; }

static int64_t if_given(bool is_given, int64_t figure) { return is_given ? figure : NONE; }

static const char *unit_name(oc_unit unit) {
  if (unit == OC_UNIT_BY_KIND) return NULL;
  return unit == OC_MATRIX ? "matrix" : "vector";
}

static opcost_operand_work **view_operands(oc_arena *arena, const oc_operand *operands,
                                           size_t count, bool are_outputs) {
  opcost_operand_work **views = OC_NEW(arena, opcost_operand_work *, count);
  for (size_t i = 0; i < count; i++) {
    views[i] = OC_NEW(arena, opcost_operand_work, 1);
    *views[i] =
        (opcost_operand_work){.bytes = operands[i].moved,
                              .packed = operands[i].packed,
                              .alias = are_outputs ? input_or_none(operands[i].alias) : NONE,
                              .layout = operands[i].layout};
  }
  return views;
}

static const opcost_other_kernel *const *view_kernels(oc_arena *arena, const oc_work *work) {
  const opcost_other_kernel **views =
      OC_NEW(arena, const opcost_other_kernel *, work->others.count);
  for (size_t i = 0; i < work->others.count; i++) {
    const oc_kernel *kernel = &work->others.items[i];
    opcost_other_kernel view = {.size = sizeof view,
                                .name = kernel->name,
                                .count = kernel->count,
                                .read_bytes = kernel->read,
                                .written_bytes = kernel->written,
                                .compute_ns = kernel->compute_ns,
                                .stall_ns = kernel->stall_ns,
                                .overhead_ns = kernel->overhead_ns,
                                .before = kernel->before};
    views[i] = oc_copy(arena, &view, 1, sizeof view);
  }
  return views;
}

static oc_work read_work(oc_arena *arena, const oc_call *running, uint32_t index) {
  const oc_step *step = &running->context->plan->steps.items[index];
  oc_context context = *running->context;
  context.work_arena = arena;
  oc_call call = {.context = &context, .reads = running->reads, .step = index};
  oc_work work = {.inputs = OC_NEW(arena, oc_operand, step->node->input_count),
                  .outputs = OC_NEW(arena, oc_operand, step->output_count)};
  oc_read_work(&work, &call);
  return work;
}

opcost_full_work oc_view_full_work(oc_arena *arena, const oc_call *call, uint32_t step) {
  const oc_step *it = &call->context->plan->steps.items[step];
  oc_work work = read_work(arena, call, step);
  return (opcost_full_work){.macs = work.macs,
                            .ops = work.ops,
                            .recomputed_macs = work.recomputed_macs,
                            .read_bytes = oc_main_read(&work),
                            .written_bytes = oc_main_written(&work),
                            .inputs =
                                view_operands(arena, work.inputs, it->node->input_count, false),
                            .outputs = view_operands(arena, work.outputs, it->output_count, true),
                            .unit = unit_name(work.unit),
                            .dtype = oc_dtype_about(work.dtype)->name,
                            .compute_efficiency = work.compute_efficiency,
                            .memory_efficiency = work.memory_efficiency,
                            .kernel = work.kernel,
                            .launches = work.launches,
                            .kernels = view_kernels(arena, &work),
                            .kernel_count = work.others.count,
                            .overhead_ns = work.overhead_ns,
                            .stall_ns = work.stall_ns,
                            .floor_ns = work.floor_ns,
                            .link_ns = work.link_ns,
                            .compute_ns = if_given(work.gives.compute_ns, work.compute_ns),
                            .time_ns = if_given(work.gives.time_ns, work.time_ns),
                            .cost = if_given(work.gives.cost, work.cost),
                            .fused_into = input_or_none(work.fused_into),
                            .persistent = work.persistent,
                            .persistent_bytes = work.persistent_bytes,
                            .params = work.params,
                            .output_bytes = work.output_bytes,
                            .workspace_bytes = work.workspace_bytes,
                            .stored_bytes = work.stored_bytes,
                            .capacity_bytes = work.capacity_bytes,
                            .family = work.family,
                            .inaccurate = work.reason,
                            .uncalibrated = work.uncalibrated,
                            .unknown_shapes = work.unknown_shapes};
}

/* ---- Back into the table ---- */

typedef enum kind {
  COUNT,
  OUTRIGHT, /* a count, or negative for none */
  INPUT,    /* from 0, or negative for none */
  REAL,
  FLAG,
  TEXT,
  REASON, /* a text; NULL takes away even a mark that the core would make */
} kind;

typedef struct field {
  const char *name; /* in the table */
  size_t offset;
  kind kind;
} field;

#define FIELD(name, kind)                                                                          \
  { #name, offsetof(opcost_full_work, name), kind }

static const field work_fields[] = {
    {"read", offsetof(opcost_full_work, read_bytes), COUNT},
    {"written", offsetof(opcost_full_work, written_bytes), COUNT},
    FIELD(macs, COUNT),
    FIELD(ops, COUNT),
    FIELD(recomputed_macs, COUNT),
    FIELD(unit, TEXT),
    FIELD(dtype, TEXT),
    FIELD(compute_efficiency, REAL),
    FIELD(memory_efficiency, REAL),
    FIELD(kernel, TEXT),
    FIELD(launches, COUNT),
    FIELD(overhead_ns, REAL),
    FIELD(stall_ns, REAL),
    FIELD(floor_ns, REAL),
    FIELD(link_ns, REAL),
    FIELD(compute_ns, OUTRIGHT),
    FIELD(time_ns, OUTRIGHT),
    FIELD(cost, OUTRIGHT),
    FIELD(fused_into, INPUT),
    FIELD(persistent, FLAG),
    FIELD(persistent_bytes, COUNT),
    FIELD(params, COUNT),
    FIELD(output_bytes, COUNT),
    FIELD(workspace_bytes, COUNT),
    FIELD(stored_bytes, COUNT),
    FIELD(capacity_bytes, COUNT),
    FIELD(family, TEXT),
    FIELD(inaccurate, REASON),
    FIELD(uncalibrated, TEXT),
    FIELD(unknown_shapes, FLAG),
};

static const field input_fields[] = {{"read", offsetof(opcost_operand_work, bytes), COUNT},
                                     {"packed", offsetof(opcost_operand_work, packed), COUNT}};

static const field output_fields[] = {{"written", offsetof(opcost_operand_work, bytes), COUNT},
                                      {"alias", offsetof(opcost_operand_work, alias), INPUT},
                                      {"layout", offsetof(opcost_operand_work, layout), TEXT}};

static void push_integer(lua_State *L, kind of, int64_t value) {
  if (of != COUNT && value < 0)
    lua_pushnil(L);
  else if (of == INPUT && value < INT64_MAX)
    lua_pushinteger(L, value + 1);
  else
    lua_pushinteger(L, value);
}

static void push_text(lua_State *L, kind of, const char *text) {
  if (of == REASON && !text)
    lua_pushboolean(L, false);
  else
    lua_pushstring(L, text);
}

static void push_field(lua_State *L, const field *f, const void *record) {
  const void *value = (const char *)record + f->offset;
  switch (f->kind) {
  case REAL: lua_pushnumber(L, *(const double *)value); break;
  case FLAG: lua_pushboolean(L, *(const bool *)value); break;
  case TEXT:
  case REASON: push_text(L, f->kind, *(const char *const *)value); break;
  default: push_integer(L, f->kind, *(const int64_t *)value); break;
  }
}

static bool has_changed(lua_State *L, const field *f, const void *before, const void *after) {
  push_field(L, f, before);
  push_field(L, f, after);
  bool changed = !lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return changed;
}

/* A field that is a table by operand is set whole, if any of its entries has changed. */
static void put_by_operand(lua_State *L, const field *f, opcost_operand_work *const *before,
                           opcost_operand_work *const *after, size_t count) {
  bool changed = false;
  for (size_t i = 0; i < count; i++) changed |= has_changed(L, f, before[i], after[i]);
  if (!changed) return;
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    push_field(L, f, after[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, f->name);
}

static void push_kernel(lua_State *L, const opcost_other_kernel *kernel) {
  lua_newtable(L);
  oc_set_text(L, "name", kernel->name);
  if (kernel->count) oc_set_integer(L, "count", kernel->count);
  oc_set_integer(L, "read", kernel->read_bytes);
  oc_set_integer(L, "written", kernel->written_bytes);
  oc_set_number(L, "compute_ns", kernel->compute_ns);
  oc_set_number(L, "stall_ns", kernel->stall_ns);
  oc_set_number(L, "overhead_ns", kernel->overhead_ns);
  oc_set_flag(L, "before", kernel->before);
}

static void put_kernels(lua_State *L, const opcost_full_work *work) {
  lua_newtable(L);
  for (size_t i = 0; i < work->kernel_count; i++) {
    const opcost_other_kernel *kernel = work->kernels ? work->kernels[i] : NULL;
    if (!kernel || kernel->size < sizeof *kernel) {
      luaL_error(L, "a kernel is missing, or its size is not set to its sizeof");
      return;
    }
    push_kernel(L, kernel);
    oc_append(L);
  }
  lua_setfield(L, -2, "kernels");
}

void oc_put_changed_work(lua_State *L, const opcost_op *op, const opcost_full_work *before,
                         const opcost_full_work *after) {
  for (size_t i = 0; i < OC_COUNT(input_fields); i++)
    put_by_operand(L, &input_fields[i], before->inputs, after->inputs, op->input_count);
  for (size_t i = 0; i < OC_COUNT(output_fields); i++)
    put_by_operand(L, &output_fields[i], before->outputs, after->outputs, op->output_count);
  for (const field *f = work_fields; f < work_fields + OC_COUNT(work_fields); f++) {
    if (!has_changed(L, f, before, after)) continue;
    push_field(L, f, after);
    lua_setfield(L, -2, f->name);
  }
  if (before->kernel_count || after->kernel_count) put_kernels(L, after);
}
