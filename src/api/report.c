/* Reports: making one, and lending its parts. */
#include <stdlib.h>

#include "api/handles.h"
#include "api/host_values.h"
#include "read/read.h"

/* Op records may bring devices of their own; equal ones are worked out once. */
static const oc_device **record_devices(opcost_report *report) {
  const oc_plan *plan = &report->analysis->plan;
  oc_script *script = report->model->engine->script;
  const oc_device **devices = NULL;
  oc_map known = {.arena = &report->arena};
  for (size_t i = 0; plan->records && i < plan->steps.count; i++) {
    const oc_node *node = plan->steps.items[i].node;
    if (!node->extra || !node->extra->device) continue;
    if (!devices) devices = OC_NEW(&report->arena, const oc_device *, plan->steps.count);
    oc_entry *entry =
        oc_map_put(&known, (const void *)&node->extra->device, sizeof(const oc_attr *), NULL);
    if (!entry->pointer) {
      script->blamed = node;
      entry->pointer = OC_NEW(&report->arena, oc_device, 1);
      oc_record_device(entry->pointer, script, node->extra->device);
      script->blamed = NULL;
    }
    devices[i] = entry->pointer;
  }
  return devices;
}

typedef struct named_file {
  oc_measurements *into;
  const char *path;
} named_file;

static void read_named_file(void *argument) {
  const named_file *file = argument;
  oc_read_measurements(file->into, file->path);
}

/* The model's own; failing those, the file that the rule set's environment variable names. */
static const oc_measurements *measurements_for(opcost_report *report, const oc_settings *settings) {
  const oc_measurements *own = &report->model->measurements;
  const char *path = *settings->measured_env ? getenv(settings->measured_env) : NULL;
  if (!path || !*path || own->by_name.entries.count || own->by_key.entries.count) return own;
  oc_measurements *named = OC_NEW(&report->arena, oc_measurements, 1);
  named->by_name.arena = named->by_key.arena = &report->arena;
  if (oc_try(report->arena.guard, read_named_file, &(named_file){named, path}) != OPCOST_OK)
    oc_fail_within(report->arena.guard, "the environment variable %s: ", settings->measured_env);
  return named;
}

static const uint32_t *list_nodes(opcost_report *report) {
  const oc_estimate *estimate = &report->estimate;
  size_t steps = estimate->plan->steps.count, count = 0;
  if ((size_t)estimate->totals.nodes == steps) return NULL;
  uint32_t *listed = OC_NEW(&report->arena, uint32_t, steps);
  for (uint32_t i = 0; i < steps; i++)
    if (!estimate->lines[i].dropped) listed[count++] = i;
  return listed;
}

static void copy_names(opcost_report *report) {
  const oc_script *script = report->model->engine->script;
  lua_State *L = script->L;
  oc_push_field(script, OC_KEPT_RUNTIME, "names");
  lua_call(L, 0, 2);
  report->device_name = oc_copy_text(&report->arena, lua_tostring(L, -2), lua_rawlen(L, -2));
  report->rule_count = lua_rawlen(L, -1);
  report->rule_names = OC_NEW(&report->arena, const char *, report->rule_count);
  for (size_t i = 0; i < report->rule_count; lua_pop(L, 1), i++) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    report->rule_names[i] = oc_copy_text(&report->arena, lua_tostring(L, -1), lua_rawlen(L, -1));
  }
  lua_pop(L, 2);
}

typedef struct estimation {
  opcost_model *model;
  opcost_report *report;
} estimation;

static void estimate_model(void *argument) {
  estimation *job = argument;
  opcost_engine *engine = job->model->engine;
  const oc_settings *settings = oc_engine_settings(engine);
  oc_analysis *analysis =
      oc_analyse(&job->model->analysis, &job->model->bindings, engine->script, settings);
  opcost_report *report = job->report = calloc(1, sizeof *report);
  if (!report) oc_fail(&engine->guard, OPCOST_ERROR_MEMORY, "out of memory");
  *report = (opcost_report){job->model, analysis,
                            .arena = {.guard = &engine->guard, .spares = &engine->spares},
                            .revision = settings->revision};
  report->model->references++;
  analysis->references++;
  report->lent = oc_arena_child(&report->arena);
  report->estimate =
      (oc_estimate){.arena = &report->arena,
                    .plan = &analysis->plan,
                    .policy = settings->policy,
                    .device = oc_copy(&report->arena, &settings->device, 1, sizeof(oc_device)),
                    .record_devices = record_devices(report)};
  oc_copy_works(&report->estimate, &analysis->costing);
  oc_estimate_run(&report->estimate, measurements_for(report, settings));
  report->listed = list_nodes(report);
  copy_names(report);
}

opcost_status opcost_estimate(opcost_report **out, opcost_model *model) {
  estimation job = {model, NULL};
  opcost_status status = oc_engine_call(model->engine, model->program.name, estimate_model, &job);
  if (status != OPCOST_OK) opcost_report_free(job.report);
  *out = status == OPCOST_OK ? job.report : NULL;
  return status;
}

void opcost_report_free(opcost_report *report) {
  if (!report) return;
  oc_arena_free(&report->arena);
  oc_analysis_release(report->analysis);
  oc_model_release(report->model);
  free(report);
}

const opcost_totals *opcost_report_totals(const opcost_report *report) {
  return &report->estimate.totals;
}

void oc_view_step(opcost_node *out, oc_arena *arena, const oc_estimate *estimate, uint32_t index) {
  const oc_step *steps = estimate->plan->steps.items, *step = &steps[index];
  const oc_line *line = &estimate->lines[index];
  const oc_work *work = line->work;
  const char *function = step->frame->function->name;
  bool fused = line->fused_into != OC_NONE;
  *out = (opcost_node){
      .name = arena ? oc_step_name(arena, step) : NULL,
      .op = step->node->type->name,
      .domain = *step->node->type->domain ? step->node->type->domain : NULL,
      .function = !function && estimate->policy.each_function ? "main" : function,
      .rule = work->rule,
      .family = work->family,
      .reason = oc_reason(step, line),
      .fused_into = fused && arena ? oc_step_name(arena, &steps[line->fused_into]) : NULL,
      .bound = estimate->policy.unitless ? NULL : oc_bound_name(oc_bound_of(estimate, index)),
      .time_ns = line->timing.time_ns,
      .compute_ns = line->timing.compute_ns,
      .memory_ns = line->timing.memory_ns,
      .intermediate_ns = line->timing.intermediate_ns,
      .cost = line->cost,
      .macs = work->macs,
      .ops = 2 * work->macs + work->ops,
      .read_bytes = fused ? 0 : work->read,
      .written_bytes = fused ? 0 : work->written,
      .output_bytes = fused ? 0 : work->output_bytes,
      .persistent_bytes = work->persistent_bytes,
      .live_bytes = line->live_bytes,
      .runs = line->runs,
      .start_ns = line->start_ns,
      .inaccurate = oc_reason(step, line) != NULL,
      .unknown_shapes = work->unknown_shapes,
      .measured = line->measured};
}

static opcost_tensor view_value(const opcost_report *report, uint32_t value) {
  const oc_plan *plan = report->estimate.plan;
  opcost_tensor view = oc_tensor_for_host(report->lent, plan->values.items[value].tensor);
  view.name = oc_value_name(report->lent, plan, value);
  return view;
}

typedef struct loan {
  opcost_report *report;
  size_t index;
  opcost_node *node;
  opcost_tensor *tensors;
} loan;

static void lend_node(void *argument) {
  loan *l = argument;
  const opcost_report *report = l->report;
  if (l->index >= (size_t)report->estimate.totals.nodes)
    oc_fail(report->arena.guard, OPCOST_ERROR_ARGUMENT, "the report has no node %zu", l->index);
  const oc_step *step = &report->estimate.plan->steps.items[oc_step_of_node(report, l->index)];
  size_t inputs = step->node->input_count;
  oc_arena_reset(report->lent);
  opcost_node *node = OC_NEW(report->lent, opcost_node, 1);
  opcost_tensor *tensors = OC_NEW(report->lent, opcost_tensor, inputs + step->output_count);
  oc_view_step(node, report->lent, &report->estimate, oc_step_of_node(report, l->index));
  for (uint32_t i = 0; i < inputs; i++)
    tensors[i] = view_value(report, oc_step_links(report->estimate.plan, step)[i]);
  for (uint32_t i = 0; i < step->output_count; i++)
    tensors[inputs + i] = view_value(report, step->first_output + i);
  node->inputs = tensors;
  node->input_count = inputs;
  node->outputs = tensors + inputs;
  node->output_count = step->output_count;
  l->node = node;
}

opcost_status opcost_report_node(const opcost_node **out, opcost_report *report, size_t index) {
  loan l = {report, index, NULL, NULL};
  opcost_status status = oc_engine_call(report->model->engine, NULL, lend_node, &l);
  *out = l.node;
  return status;
}

static void lend_outputs(void *argument) {
  loan *l = argument;
  const oc_plan *plan = l->report->estimate.plan;
  oc_arena_reset(l->report->lent);
  opcost_tensor *tensors = OC_NEW(l->report->lent, opcost_tensor, plan->outputs.count);
  for (size_t i = 0; i < plan->outputs.count; i++) {
    tensors[i] = view_value(l->report, plan->outputs.items[i].value);
    if (plan->outputs.items[i].name) tensors[i].name = plan->outputs.items[i].name;
  }
  l->tensors = tensors;
}

opcost_status opcost_report_outputs(const opcost_tensor **out, size_t *count,
                                    opcost_report *report) {
  loan l = {report, 0, NULL, NULL};
  opcost_status status = oc_engine_call(report->model->engine, NULL, lend_outputs, &l);
  *out = l.tensors;
  *count = l.tensors ? report->estimate.plan->outputs.count : 0;
  return status;
}

typedef struct path_loan {
  opcost_report *report;
  const size_t *nodes;
  size_t count;
} path_loan;

static void lend_critical_path(void *argument) {
  path_loan *l = argument;
  opcost_report *report = l->report;
  size_t count = 0, node = 0;
  oc_arena_reset(report->lent);
  const uint32_t *steps =
      oc_critical_path(&count, &report->model->engine->script->scratch, &report->estimate);
  size_t *nodes = OC_NEW(report->lent, size_t, count);
  for (size_t i = 0; i < count; i++) {
    while (oc_step_of_node(report, node) != steps[i]) node++;
    nodes[i] = node;
  }
  l->nodes = nodes;
  l->count = count;
}

opcost_status opcost_report_critical_path(const size_t **out, size_t *count,
                                          opcost_report *report) {
  path_loan l = {report, NULL, 0};
  opcost_status status = oc_engine_call(report->model->engine, NULL, lend_critical_path, &l);
  *out = l.nodes;
  *count = l.count;
  return status;
}
