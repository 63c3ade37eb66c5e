#include "api/report.h"

#include <stdlib.h>

#include "estimate/reuse.h"
#include "estimate/run.h"
#include "passes/cost/lines.h"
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
    oc_entry *entry = oc_map_put_address(&known, node->extra->device, NULL);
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
  const oc_measurements *own = report->model->measurements;
  const char *path = *settings->measured_env ? getenv(settings->measured_env) : NULL;
  if (!path || !*path || own->sources.count) return own;
  oc_measurements *named = OC_NEW(&report->arena, oc_measurements, 1);
  *named = oc_no_measurements(&report->arena);
  if (oc_try(report->arena.guard, read_named_file, &(named_file){named, path}) != OPCOST_OK)
    oc_fail_within(report->arena.guard, "the environment variable %s: ", settings->measured_env);
  return named;
}

static const uint32_t *list_nodes(opcost_report *report) {
  const oc_estimate *estimate = &report->estimate;
  size_t steps = estimate->plan->steps.count;
  if ((size_t)estimate->totals.nodes == steps) return NULL;
  uint32_t *listed = OC_NEW(&report->arena, uint32_t, steps);
  size_t count = 0;
  for (uint32_t i = 0; i < steps; i++)
    if (!estimate->lines[i].dropped) listed[count++] = i;
  return listed;
}

/* Adds the texts of the Lua list at a stack index. */
static void add_texts(oc_notes *texts, oc_arena *arena, lua_State *L, int at) {
  lua_Integer count = (lua_Integer)lua_rawlen(L, at);
  for (lua_Integer i = 1; i <= count; i++) {
    lua_rawgeti(L, at, i);
    *OC_PUSH(arena, *texts) = oc_copy_text(arena, lua_tostring(L, -1), lua_rawlen(L, -1));
    lua_pop(L, 1);
  }
}

static void copy_names(opcost_report *report) {
  const oc_script *script = report->model->engine->script;
  const oc_notes *of_model = &report->analysis->notes;
  oc_arena *arena = &report->arena;
  lua_State *L = script->L;
  for (size_t i = 0; i < of_model->count; i++) *OC_PUSH(arena, report->notes) = of_model->items[i];
  oc_push_field(script, OC_KEPT_RUNTIME, "names");
  lua_call(L, 0, 3);
  report->device_name = oc_copy_text(arena, lua_tostring(L, -3), lua_rawlen(L, -3));
  add_texts(&report->rule_names, arena, L, -2);
  add_texts(&report->notes, arena, L, -1);
  lua_pop(L, 3);
}

static void keep_estimate(oc_analysis *original, const oc_estimate *estimate, int64_t revision) {
  oc_kept_estimate *kept = &original->latest_estimate;
  if (!kept->holder) kept->holder = oc_arena_child(original->arena);
  const oc_estimate *copy = oc_copy(estimate->arena, estimate, 1, sizeof *estimate);
  kept->estimate = NULL;
  oc_arena_reset(kept->holder);
  oc_arena_hold(kept->holder, estimate->arena);
  kept->estimate = copy;
  kept->revision = revision;
}

/* A host that has replaced one node is likely to replace another, so that estimate is kept. */
static void run_estimate(opcost_report *report, const oc_measurements *measurements) {
  oc_estimate *estimate = &report->estimate;
  oc_analysis *original = report->analysis->original;
  if (!original || !oc_may_reuse(estimate, measurements)) {
    oc_estimate_run(estimate, measurements);
    return;
  }
  const oc_kept_estimate *kept = &original->latest_estimate;
  bool has_earlier = kept->estimate && kept->revision == report->revision;
  if (!has_earlier || !oc_estimate_from(estimate, kept->estimate))
    oc_estimate_run(estimate, measurements);
  keep_estimate(original, estimate, report->revision);
}

static opcost_report *new_report(opcost_model *model, oc_analysis *analysis, int64_t revision) {
  opcost_engine *engine = model->engine;
  opcost_report *report = calloc(1, sizeof *report);
  if (!report) oc_fail(&engine->guard, OPCOST_ERROR_MEMORY, "out of memory");
  *report = (opcost_report){.model = model,
                            .analysis = analysis,
                            .arena = {.guard = &engine->guard, .spares = &engine->spares},
                            .revision = revision,
                            .new_analysis = !analysis->reported};
  model->references++;
  oc_arena_retain(analysis->arena);
  analysis->reported = true;
  return report;
}

static void start_estimate(opcost_report *report, const oc_settings *settings) {
  oc_arena *arena = oc_arena_shared(&report->arena);
  arena->spares = report->arena.spares;
  report->estimate =
      (oc_estimate){.arena = arena,
                    .plan = &report->analysis->plan,
                    .policy = settings->policy,
                    .device = oc_copy(arena, &settings->device, 1, sizeof(oc_device)),
                    .donated = &report->model->bindings->donated,
                    .record_devices = record_devices(report)};
  oc_start_lines(&report->estimate, &report->analysis->costing);
}

typedef struct estimation {
  opcost_model *model;
  opcost_report *report;
} estimation;

static void estimate_model(void *argument) {
  estimation *job = argument;
  opcost_model *model = job->model;
  const oc_settings *settings = oc_engine_settings(model->engine);
  oc_analysis *analysis = oc_analyse_model(model);
  opcost_report *report = new_report(model, analysis, settings->revision);
  job->report = report;
  if (model->measurements->sources.count) oc_arena_hold(&report->arena, model->measurements->arena);
  start_estimate(report, settings);
  run_estimate(report, measurements_for(report, settings));
  report->estimate.totals.devices = analysis->rewritten.log.devices;
  report->listed = list_nodes(report);
  const oc_evidence *evidence = oc_engine_evidence(model->engine);
  report->not_calibrated = evidence->not_calibrated;
  report->range =
      oc_find_range(&report->estimate, &analysis->costing, evidence, &settings->device_reads);
  copy_names(report);
}

opcost_status opcost_estimate(opcost_report **out, opcost_model *model) {
  estimation job = {model, NULL};
  opcost_status status = oc_engine_call(model->engine, model->name, estimate_model, &job);
  if (status != OPCOST_OK) opcost_report_free(job.report);
  *out = status == OPCOST_OK ? job.report : NULL;
  return status;
}

void opcost_report_free(opcost_report *report) {
  if (!report) return;
  oc_arena_free(&report->arena);
  oc_arena_release(report->analysis->arena);
  oc_model_release(report->model);
  free(report);
}

const opcost_totals *opcost_report_totals(const opcost_report *report) {
  return &report->estimate.totals;
}

opcost_engine *opcost_report_engine(const opcost_report *report) {
  return opcost_model_engine(report->model);
}

size_t opcost_report_memory(const opcost_report *report) {
  size_t analysis_bytes = report->new_analysis ? oc_analysis_bytes(report->analysis) : 0;
  return report->arena.held + report->estimate.arena->held + analysis_bytes;
}

oc_query oc_report_query(opcost_report *report, size_t index) {
  return (oc_query){report->model->engine, report->model, report, .index = index};
}

opcost_status oc_query_report(oc_query *query, oc_report_result kind, void (*body)(oc_query *)) {
  opcost_report *report = query->report;
  return oc_run_query(query, &report->lent[kind], &report->arena, body);
}

uint32_t oc_step_of_node(const opcost_report *report, size_t index) {
  if (index >= oc_node_count(report))
    oc_fail(report->arena.guard, OPCOST_ERROR_ARGUMENT, "the report has no node %zu", index);
  return report->listed ? report->listed[index] : (uint32_t)index;
}

size_t oc_nodes_from(const opcost_report *report, size_t first, size_t count) {
  size_t all = oc_node_count(report);
  if (first > all)
    oc_fail(report->arena.guard, OPCOST_ERROR_ARGUMENT, "the report has no node %zu", first);
  size_t rest = all - first;
  return count < rest ? count : rest;
}
