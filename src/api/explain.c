/* Why a node costs what it does: the rules that took part, the figures used, and its kernels. */
#include "api/document.h"
#include "api/report.h"
#include "estimate/kernels.h"
#include "opcost_lua.h"

static const opcost_kernel *view_kernel(oc_arena *arena, const oc_timed_kernel *timed,
                                        const char *op) {
  opcost_kernel kernel = {.name = timed->name ? timed->name : op,
                          .count = timed->count,
                          .read_bytes = timed->read,
                          .written_bytes = timed->written,
                          .time_ns = timed->timing.time_ns,
                          .compute_ns = timed->timing.compute_ns,
                          .memory_ns = timed->timing.memory_ns,
                          .intermediate_ns = timed->timing.intermediate_ns,
                          .bound = oc_bound_name(timed->bound),
                          .main = timed->main};
  return oc_copy(arena, &kernel, 1, sizeof kernel);
}

static void add_kernels(opcost_explanation *out, oc_arena *arena, const oc_estimate *estimate,
                        uint32_t step) {
  const char *op = estimate->plan->steps.items[step].node->type->name;
  size_t count = 0;
  const oc_timed_kernel *timed = oc_list_kernels(&count, arena, estimate, step);
  const opcost_kernel **kernels = OC_NEW(arena, const opcost_kernel *, count);
  for (size_t i = 0; i < count; i++) kernels[i] = view_kernel(arena, &timed[i], op);
  out->kernels = kernels;
  out->kernel_count = count;
}

/* Unless the rule chose a unit, MACs run on the matrix unit and the rest on the vector unit. */
static void add_peaks(opcost_explanation *out, const oc_device *device, const oc_work *work) {
  oc_unit mac_unit = OC_MATRIX;
  oc_unit other_unit = OC_VECTOR;
  if (work->unit != OC_UNIT_BY_KIND) {
    mac_unit = other_unit = work->unit;
    out->unit = work->unit == OC_MATRIX ? "matrix" : "vector";
  }
  out->mac_gigaops = oc_peak(device, mac_unit, work->dtype);
  out->gigaops = oc_peak(device, other_unit, work->dtype);
}

static void add_range(opcost_explanation *out, const opcost_report *report, uint32_t step) {
  const oc_line *line = &report->estimate.lines[step];
  oc_work_error found = report->range.by_work[line->work_index];
  if (line->measured || line->timing.time_ns <= 0) found = (oc_work_error){0};
  out->time_low_ns = oc_scale_time(line->timing.time_ns, -found.error);
  out->time_high_ns = oc_scale_time(line->timing.time_ns, found.error);
  if (found.reason) out->uncalibrated = found.reason->reason;
}

static const opcost_explanation *explain(const oc_query *query) {
  const oc_estimate *estimate = &query->report->estimate;
  uint32_t step = oc_step_of_node(query->report, query->index);
  const oc_line *line = &estimate->lines[step];
  const oc_work *work = line->work;
  const oc_device *device = oc_device_of(estimate, step);
  opcost_explanation explanation = {
      .dtype = oc_dtype_about(work->dtype)->name,
      .compute_efficiency = work->compute_efficiency,
      .fused_compute_ns = line->traffic.fused_compute_ns,
      .gb_per_sec = device->gb_per_sec,
      .memory_efficiency = work->memory_efficiency,
      .main_bytes = line->traffic.main_bytes,
      .missed = line->traffic.missed,
      .intermediate_read_gb_per_sec = device->intermediate_read_gb_per_sec,
      .intermediate_write_gb_per_sec = device->intermediate_write_gb_per_sec,
      .launches = work->launches,
      .launch_ns = oc_launch_time(device, line->traffic),
      .overhead_ns = work->overhead_ns,
      .stall_ns = work->stall_ns,
      .floor_ns = work->floor_ns,
      .link_ns = work->link_ns,
      .overlap = oc_overlaps(estimate, step),
      .overlap_exponent = device->overlap_exponent,
      .gives_compute_ns = work->gives.compute_ns,
      .gives_time_ns = work->gives.time_ns};
  add_peaks(&explanation, device, work);
  add_range(&explanation, query->report, step);
  add_kernels(&explanation, query->arena, estimate, step);
  return oc_copy(query->arena, &explanation, 1, sizeof explanation);
}

static void lend_explanation(oc_query *query) { query->result = explain(query); }

opcost_status opcost_report_explain(const opcost_explanation **out, opcost_report *report,
                                    size_t index) {
  oc_query query = oc_report_query(report, index);
  opcost_status status = oc_query_report(&query, OC_LENT_EXPLANATION, lend_explanation);
  *out = query.result;
  return status;
}

static bool settings_have_changed(opcost_engine *engine, const opcost_report *report) {
  const oc_analysis *analysis = report->analysis;
  if (oc_engine_settings(engine)->rules_revision != analysis->rules_revision) return true;
  if (!analysis->costing.complete) return true;
  oc_reads changes = oc_changes_since(engine->script, report->revision);
  return oc_reads_meet(&changes, &changes);
}

/* Runs the node's rules again, and pushes a list of what each gave. */
static void push_layers(const oc_query *query) {
  oc_script *script = query->engine->script;
  uint32_t step = oc_step_of_node(query->report, query->index);
  if (settings_have_changed(query->engine, query->report))
    oc_fail(script->guard, OPCOST_ERROR_ARGUMENT,
            "the rules, device or parameters have changed since this report: estimate again");
  lua_newtable(script->L);
  oc_trace_step(&query->report->analysis->costing, step, lua_gettop(script->L));
}

/* The names of the parameters that the node's rules and the device's figures read. */
static void put_params(oc_document *document, const oc_query *query) {
  const opcost_report *report = query->report;
  const oc_script *script = query->engine->script;
  lua_State *L = script->L;
  uint32_t step = oc_step_of_node(report, query->index);
  oc_reads reads = oc_final_result(&report->analysis->costing, step)->reads;
  oc_add_reads(&reads, &query->engine->settings.device_reads);
  oc_push_field(script, OC_KEPT_RUNTIME, "declared_params");
  lua_call(L, 0, 1);
  oc_notes names = {0};
  for (size_t i = 1; i <= lua_rawlen(L, -1); i++) {
    if (!oc_has_param(&reads, i)) continue;
    lua_rawgeti(L, -1, (lua_Integer)i);
    lua_getfield(L, -1, "name");
    *OC_PUSH(query->arena, names) = lua_tostring(L, -1); /* the rules in use keep it alive */
    lua_pop(L, 2);
  }
  lua_pop(L, 1);
  oc_put_texts(document, "params", names.items, names.count);
}

static void write_explanation(oc_document *document, const oc_query *query) {
  const opcost_explanation *explanation = explain(query);
  oc_open_object(document, NULL);
  push_layers(query);
  oc_put_lua_value(document, "layers");
  put_params(document, query);

  oc_open_object(document, "timing");
  oc_put_fields(document, OPCOST_STRUCT_EXPLANATION, explanation, false);
  oc_close_object(document);

  oc_open_list(document, "kernels");
  for (size_t i = 0; i < explanation->kernel_count; i++) {
    oc_open_object(document, NULL);
    oc_put_fields(document, OPCOST_STRUCT_KERNEL, explanation->kernels[i], false);
    oc_close_object(document);
  }
  oc_close_list(document);
  oc_close_object(document);
}

opcost_status opcost_report_explain_json(const char **out, opcost_report *report, size_t index) {
  oc_query query = oc_report_query(report, index);
  return oc_document_json(out, &query, write_explanation);
}

opcost_status opcost_lua_push_explanation(lua_State *L, opcost_report *report, size_t node) {
  oc_query query = oc_report_query(report, node);
  return oc_document_push(L, &query, write_explanation);
}
