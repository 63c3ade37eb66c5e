/* What a host can ask about an engine's parameters, a model and a whole report. */
#include <math.h>
#include <string.h>

#include "api/handles.h"
#include "api/host_values.h"

/* These two read a field of the table at the top of the stack. */
static const char *copy_field(oc_arena *arena, lua_State *L, const char *field) {
  bool present = lua_getfield(L, -1, field) == LUA_TSTRING;
  const char *text = present ? oc_copy_text(arena, lua_tostring(L, -1), lua_rawlen(L, -1)) : NULL;
  lua_pop(L, 1);
  return text;
}

static double number_field(lua_State *L, const char *field, double absent) {
  double number = lua_getfield(L, -1, field) == LUA_TNUMBER ? lua_tonumber(L, -1) : absent;
  lua_pop(L, 1);
  return number;
}

typedef struct param_loan {
  opcost_engine *engine;
  const opcost_param *params;
  size_t count;
} param_loan;

static void lend_params(void *argument) {
  param_loan *l = argument;
  oc_arena *arena = oc_lend(&l->engine->lent[OC_LENT_PARAMS], &l->engine->arena);
  lua_State *L = l->engine->script->L;
  oc_push_field(l->engine->script, OC_KEPT_RUNTIME, "params");
  lua_call(L, 0, 1);
  size_t count = lua_rawlen(L, -1);
  opcost_param *params = OC_NEW(arena, opcost_param, count);
  for (size_t i = 0; i < count; lua_pop(L, 1), i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    params[i] = (opcost_param){.name = copy_field(arena, L, "name"),
                               .description = copy_field(arena, L, "description"),
                               .rule = copy_field(arena, L, "rule"),
                               .value = number_field(L, "value", 0),
                               .default_value = number_field(L, "default", 0),
                               .min = number_field(L, "min", -INFINITY),
                               .max = number_field(L, "max", INFINITY)};
  }
  l->params = params;
  l->count = count;
}

opcost_status opcost_engine_params(const opcost_param **out, size_t *count, opcost_engine *engine) {
  param_loan l = {engine, NULL, 0};
  opcost_status status = oc_engine_call(engine, NULL, lend_params, &l);
  *out = l.params;
  *count = l.count;
  return status;
}

static opcost_tensor view_input(oc_program *program, const oc_terminal *feed) {
  const oc_declared *declared = program->main->nodes.items[feed->edge.node].declared;
  opcost_tensor view = {.dtype = oc_dtype_about(OC_UNKNOWN)->name, .rank = OPCOST_UNKNOWN_RANK};
  if (declared && declared->tensor) {
    view = oc_tensor_for_host(&program->arena, declared->tensor);
    view.dim_names = declared->dim_names;
  }
  view.name = feed->name;
  return view;
}

static void describe_model(void *argument) {
  opcost_model *model = argument;
  oc_program *program = &model->program;
  if (model->info) return;
  size_t dim_count = model->bindings.dims.entries.count, input_count = program->feeds.count;
  const char **dims = OC_NEW(&program->arena, const char *, dim_count);
  opcost_tensor *inputs = OC_NEW(&program->arena, opcost_tensor, input_count);
  for (size_t i = 0; i < dim_count; i++) dims[i] = model->bindings.dims.entries.items[i]->key;
  for (size_t i = 0; i < input_count; i++)
    inputs[i] = view_input(program, &program->feeds.items[i]);
  opcost_info info = {program->format, program->records, dims, dim_count, inputs, input_count};
  model->info = oc_copy(&program->arena, &info, 1, sizeof info);
}

opcost_status opcost_model_info(const opcost_info **out, opcost_model *model) {
  opcost_status status = oc_engine_call(model->engine, NULL, describe_model, model);
  *out = status == OPCOST_OK ? model->info : NULL;
  return status;
}

static void list_unruled(opcost_summary *summary, opcost_report *report) {
  const oc_estimate *estimate = &report->estimate;
  oc_map counts = {.arena = &report->arena};
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    if (!estimate->lines[i].work->unruled || estimate->lines[i].dropped) continue;
    const oc_op_type *type = estimate->plan->steps.items[i].node->type;
    const char *name = *type->domain ? oc_format(&report->model->engine->script->scratch, "%s:%s",
                                                 type->domain, type->name)
                                     : type->name;
    oc_map_put(&counts, name, strlen(name), NULL)->number++;
  }
  opcost_unruled_op *ops = OC_NEW(&report->arena, opcost_unruled_op, counts.entries.count);
  for (size_t i = 0; i < counts.entries.count; i++)
    ops[i] = (opcost_unruled_op){counts.entries.items[i]->key, counts.entries.items[i]->number};
  summary->unruled_ops = ops;
  summary->unruled_op_count = counts.entries.count;
}

static void describe_report(void *argument) {
  opcost_report *report = argument;
  const oc_estimate *estimate = &report->estimate;
  if (report->summary) return;
  opcost_summary summary = {.model = report->model->program.name,
                            .device = report->device_name,
                            .rules = report->rule_names,
                            .rule_count = report->rule_count,
                            .overlap = estimate->device->overlap,
                            .unitless = estimate->policy.unitless,
                            .unbound_dims = report->analysis->unbound,
                            .unbound_dim_count = report->analysis->unbound_count,
                            .unmatched_measurements = estimate->unmatched.items,
                            .unmatched_measurement_count = estimate->unmatched.count};
  list_unruled(&summary, report);
  report->summary = oc_copy(&report->arena, &summary, 1, sizeof summary);
}

opcost_status opcost_report_summary(const opcost_summary **out, opcost_report *report) {
  opcost_status status = oc_engine_call(report->model->engine, NULL, describe_report, report);
  *out = status == OPCOST_OK ? report->summary : NULL;
  return status;
}
