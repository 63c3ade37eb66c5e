/* What a report says of the whole model, and the whole report as JSON. */
#include <string.h>

#include "api/nodes.h"
#include "api/report.h"
#include "opcost_lua.h"

enum { REPORT_VERSION = 1 };

static const char *qualified_name(oc_arena *arena, const oc_op_type *type) {
  return *type->domain ? oc_format(arena, "%s:%s", type->domain, type->name) : type->name;
}

static void list_unruled(opcost_summary *summary, opcost_report *report) {
  const oc_estimate *estimate = &report->estimate;
  oc_arena *scratch = &report->model->engine->script->scratch;
  oc_map counts = {.arena = &report->arena};
  for (size_t i = 0; i < estimate->plan->steps.count; i++) {
    if (!estimate->lines[i].work->unruled || estimate->lines[i].dropped) continue;
    const char *name = qualified_name(scratch, estimate->plan->steps.items[i].node->type);
    oc_map_put(&counts, name, strlen(name), NULL)->number++;
  }
  opcost_unruled_op *ops = OC_NEW(&report->arena, opcost_unruled_op, counts.entries.count);
  for (size_t i = 0; i < counts.entries.count; i++) {
    const oc_entry *entry = counts.entries.items[i];
    ops[i] = (opcost_unruled_op){entry->key, entry->number};
  }
  summary->unruled_ops = ops;
  summary->unruled_op_count = counts.entries.count;
}

static int64_t count_unentered(const oc_estimate *estimate) {
  if (estimate->policy.enter) return 0;
  int64_t count = 0;
  for (size_t i = 0; i < estimate->plan->steps.count; i++)
    if (oc_has_body(estimate->plan->steps.items[i].node)) count++;
  return count;
}

static void make_summary(void *argument) {
  opcost_report *report = argument;
  const oc_estimate *estimate = &report->estimate;
  if (report->summary) return;
  const oc_rewrite_log *rewrites = &report->analysis->rewritten.log;
  opcost_summary summary = {.model = report->model->name,
                            .device = report->device_name,
                            .rules = report->rule_names.items,
                            .rule_count = report->rule_names.count,
                            .overlap = estimate->device->overlap,
                            .unitless = estimate->policy.unitless,
                            .unbound_dims = report->analysis->unbound,
                            .unbound_dim_count = report->analysis->unbound_count,
                            .unknown_sizes = report->analysis->unknown_sizes.items,
                            .unknown_size_count = report->analysis->unknown_sizes.count,
                            .unmatched_measurements = estimate->unmatched.items,
                            .unmatched_measurement_count = estimate->unmatched.count,
                            .mismatched_measurements = estimate->mismatched.items,
                            .mismatched_measurement_count = estimate->mismatched.count,
                            .unentered_nodes = count_unentered(estimate),
                            .not_calibrated = report->not_calibrated,
                            .uncalibrated = report->range.reasons.items,
                            .uncalibrated_count = report->range.reasons.count,
                            .rewrites = rewrites->names.items,
                            .rewrite_count = rewrites->names.count,
                            .rewrite_notes = rewrites->notes.items,
                            .rewrite_note_count = rewrites->notes.count,
                            .notes = report->notes.items,
                            .note_count = report->notes.count};
  list_unruled(&summary, report);
  report->summary = oc_copy(&report->arena, &summary, 1, sizeof summary);
}

opcost_status opcost_report_summary(const opcost_summary **out, opcost_report *report) {
  opcost_status status = oc_engine_call(report->model->engine, NULL, make_summary, report);
  *out = status == OPCOST_OK ? report->summary : NULL;
  return status;
}

static void list_outputs(oc_query *query) {
  const oc_plan *plan = query->report->estimate.plan;
  opcost_tensor *tensors = OC_NEW(query->arena, opcost_tensor, plan->outputs.count);
  for (size_t i = 0; i < plan->outputs.count; i++) {
    const oc_plan_output *output = &plan->outputs.items[i];
    tensors[i] = oc_view_value(query->arena, plan, output->value);
    if (output->name) tensors[i].name = output->name;
  }
  query->result = tensors;
  query->count = plan->outputs.count;
}

opcost_status opcost_report_outputs(const opcost_tensor **out, size_t *count,
                                    opcost_report *report) {
  oc_query query = oc_report_query(report, 0);
  opcost_status status = oc_query_report(&query, OC_LENT_OUTPUTS, list_outputs);
  *out = query.result;
  *count = query.count;
  return status;
}

static void put_unbound_dims(oc_document *document, const opcost_summary *summary) {
  oc_open_list(document, "unbound_dims");
  for (size_t i = 0; i < summary->unbound_dim_count; i++) {
    const opcost_unbound_dim *dim = &summary->unbound_dims[i];
    oc_open_object(document, NULL);
    oc_put_text(document, "input", dim->input);
    oc_put_text(document, "name", dim->name);
    if (dim->axis != OPCOST_UNKNOWN_RANK) oc_put_integer(document, "axis", dim->axis);
    oc_close_object(document);
  }
  oc_close_list(document);
}

static void put_dims(oc_document *document, const char *key, const int64_t *dims, int rank) {
  if (!dims || rank == OPCOST_UNKNOWN_RANK) return;
  oc_open_list(document, key);
  for (int i = 0; i < rank; i++) oc_put_integer(document, NULL, dims[i]);
  oc_close_list(document);
}

static void put_unknown_sizes(oc_document *document, const opcost_summary *summary) {
  if (!summary->unknown_size_count) return;
  oc_open_list(document, "unknown_sizes");
  for (size_t i = 0; i < summary->unknown_size_count; i++) {
    const opcost_unknown_size *size = &summary->unknown_sizes[i];
    oc_open_object(document, NULL);
    oc_put_text(document, "node", size->node);
    oc_put_text(document, "op", size->op);
    oc_put_text(document, "tensor", size->tensor);
    if (size->trips) oc_put_flag(document, "trips", true);
    put_dims(document, "shape", size->dims, size->rank);
    put_dims(document, "assumed", size->assumed_dims, size->rank);
    oc_close_object(document);
  }
  oc_close_list(document);
}

static void put_unruled_ops(oc_document *document, const opcost_summary *summary) {
  oc_open_list(document, "unruled_ops");
  for (size_t i = 0; i < summary->unruled_op_count; i++) {
    oc_open_object(document, NULL);
    oc_put_text(document, "op", summary->unruled_ops[i].op);
    oc_put_integer(document, "nodes", summary->unruled_ops[i].nodes);
    oc_close_object(document);
  }
  oc_close_list(document);
}

static void put_uncalibrated(oc_document *document, const opcost_summary *summary) {
  if (!summary->uncalibrated_count) return;
  oc_open_list(document, "uncalibrated");
  for (size_t i = 0; i < summary->uncalibrated_count; i++) {
    const opcost_uncalibrated *part = summary->uncalibrated[i];
    oc_open_object(document, NULL);
    oc_put_text(document, "cause", part->cause);
    oc_put_text(document, "reason", part->reason);
    oc_put_integer(document, "time_ns", part->time_ns);
    oc_put_integer(document, "nodes", part->nodes);
    oc_close_object(document);
  }
  oc_close_list(document);
}

/* Every field of the report but `nodes`, into the object that is open. */
static void put_summary_fields(oc_document *document, const oc_query *query) {
  opcost_report *report = query->report;
  oc_lift_memory_limit(query->engine->script);
  make_summary(report);
  const opcost_summary *summary = report->summary;
  oc_put_integer(document, "version", REPORT_VERSION);
  oc_put_text(document, "model", summary->model);
  oc_put_text(document, "device", summary->device);
  oc_put_texts(document, "rules", summary->rules, summary->rule_count);
  if (summary->rewrite_count) {
    oc_put_texts(document, "rewrites", summary->rewrites, summary->rewrite_count);
    oc_put_texts(document, "rewrite_notes", summary->rewrite_notes, summary->rewrite_note_count);
  }
  if (summary->note_count) oc_put_texts(document, "notes", summary->notes, summary->note_count);
  oc_put_flag(document, "overlap", summary->overlap);
  oc_put_flag(document, "unitless", summary->unitless);
  if (summary->not_calibrated) oc_put_flag(document, "not_calibrated", true);

  oc_open_object(document, "totals");
  oc_put_fields(document, OPCOST_STRUCT_TOTALS, &report->estimate.totals, summary->unitless);
  oc_close_object(document);

  oc_query outputs = *query;
  list_outputs(&outputs);
  oc_put_tensors(document, "outputs", outputs.result, outputs.count);
  put_uncalibrated(document, summary);
  put_unbound_dims(document, summary);
  put_unknown_sizes(document, summary);
  put_unruled_ops(document, summary);
  if (summary->unentered_nodes)
    oc_put_integer(document, "unentered_nodes", summary->unentered_nodes);
  oc_put_texts(document, "unmatched_measurements", summary->unmatched_measurements,
               summary->unmatched_measurement_count);
  if (summary->mismatched_measurement_count)
    oc_put_texts(document, "mismatched_measurements", summary->mismatched_measurements,
                 summary->mismatched_measurement_count);
}

static void write_summary(oc_document *document, const oc_query *query) {
  oc_open_object(document, NULL);
  put_summary_fields(document, query);
  oc_close_object(document);
}

opcost_status opcost_report_summary_json(const char **out, opcost_report *report) {
  oc_query query = oc_report_query(report, 0);
  return oc_document_json(out, &query, write_summary);
}

opcost_status opcost_lua_push_summary(lua_State *L, opcost_report *report) {
  oc_query query = oc_report_query(report, 0);
  return oc_document_push(L, &query, write_summary);
}

static void write_report(oc_document *document, const oc_query *query) {
  oc_open_object(document, NULL);
  put_summary_fields(document, query);
  oc_open_list(document, "nodes");
  oc_query node = *query;
  node.arena = oc_arena_child(query->arena);
  for (node.index = 0; node.index < oc_node_count(query->report); node.index++) {
    oc_write_node(document, &node);
    oc_arena_reset(node.arena);
  }
  oc_close_list(document);
  oc_close_object(document);
}

opcost_status opcost_report_json(const char **out, opcost_report *report) {
  oc_query query = oc_report_query(report, 0);
  return oc_document_json(out, &query, write_report);
}
