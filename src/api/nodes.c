#include "api/nodes.h"

#include "api/host_values.h"
#include "api/report.h"
#include "estimate/kernels.h"
#include "opcost_lua.h"
#include "script/attr_table.h"
#include "script/description.h"

static const char *function_name(const oc_estimate *estimate, const oc_step *step) {
  const char *name = step->frame->function->name;
  return !name && estimate->policy.each_function ? "main" : name;
}

static const char *domain_or_null(const oc_op_type *type) {
  return *type->domain ? type->domain : NULL;
}

static void view_labels(opcost_node *out, const oc_estimate *estimate, uint32_t index) {
  const oc_step *step = &estimate->plan->steps.items[index];
  const oc_node *node = step->node;
  const oc_line *line = &estimate->lines[index];
  out->op = node->type->name;
  out->domain = domain_or_null(node->type);
  out->function = function_name(estimate, step);
  out->rule = line->work->rule;
  out->family = line->work->family;
  out->reason = oc_reason(step, line);
  out->inaccurate = out->reason != NULL;
  out->scope = step->scope;
  out->device = node->device;
  out->stream = oc_node_stream(node);
  out->phase = oc_node_phase(node);
  out->origin = node->extra ? node->extra->origin : NULL;
}

void oc_view_numbers(opcost_node *out, const oc_line *line) {
  const oc_work *work = line->work;
  out->time_ns = line->timing.time_ns;
  out->compute_ns = line->timing.compute_ns;
  out->memory_ns = line->timing.memory_ns;
  out->intermediate_ns = line->timing.intermediate_ns;
  out->cost = line->cost;
  out->macs = work->macs;
  out->ops = OC_FLOPS_PER_MAC * work->macs + work->ops;
  out->persistent_bytes = work->persistent_bytes;
  out->params = line->params;
  out->param_bytes = line->param_bytes;
  out->live_bytes = line->live_bytes;
  out->runs = line->runs;
  out->start_ns = line->start_ns;
  bool has_kernel = line->fused_into == OC_NONE;
  out->read_bytes = has_kernel ? work->read : 0;
  out->written_bytes = has_kernel ? work->written : 0;
  out->output_bytes = has_kernel ? work->output_bytes : 0;
}

void oc_view_figures(opcost_node *out, const oc_estimate *estimate, uint32_t index) {
  const oc_line *line = &estimate->lines[index];
  view_labels(out, estimate, index);
  oc_view_numbers(out, line);
  out->unknown_shapes = line->work->unknown_shapes;
  out->measured = line->measured;
}

void oc_view_step(opcost_node *out, oc_arena *arena, const oc_estimate *estimate, uint32_t index) {
  *out = (opcost_node){0};
  oc_view_figures(out, estimate, index);
  if (!estimate->policy.unitless) out->bound = oc_bound_name(oc_bound_of(estimate, index));
  if (!arena) return;
  const oc_step *steps = estimate->plan->steps.items;
  uint32_t fused_into = estimate->lines[index].fused_into;
  out->name = oc_step_name(arena, &steps[index]);
  if (fused_into != OC_NONE) out->fused_into = oc_step_name(arena, &steps[fused_into]);
}

opcost_tensor oc_view_value(oc_arena *arena, const oc_plan *plan, uint32_t value) {
  opcost_tensor view = oc_tensor_for_host(arena, plan->values.items[value].tensor);
  view.name = oc_value_name(arena, plan, value);
  return view;
}

/* The query's node, with its tensors. */
static const opcost_node *view_node(const oc_query *query) {
  oc_arena *arena = query->arena;
  const oc_estimate *estimate = &query->report->estimate;
  const oc_plan *plan = estimate->plan;
  uint32_t index = oc_step_of_node(query->report, query->index);
  const oc_step *step = &plan->steps.items[index];
  opcost_node *node = OC_NEW(arena, opcost_node, 1);
  oc_view_step(node, arena, estimate, index);

  node->input_count = step->node->input_count;
  opcost_tensor *inputs = OC_NEW(arena, opcost_tensor, node->input_count);
  for (uint32_t i = 0; i < node->input_count; i++)
    inputs[i] = oc_view_value(arena, plan, oc_step_links(plan, step)[i]);
  node->inputs = inputs;

  node->output_count = step->output_count;
  opcost_tensor *outputs = OC_NEW(arena, opcost_tensor, node->output_count);
  for (uint32_t i = 0; i < node->output_count; i++)
    outputs[i] = oc_view_value(arena, plan, step->first_output + i);
  node->outputs = outputs;
  return node;
}

static void lend_node(oc_query *query) { query->result = view_node(query); }

opcost_status opcost_report_node(const opcost_node **out, opcost_report *report, size_t index) {
  oc_query query = oc_report_query(report, index);
  opcost_status status = oc_query_report(&query, OC_LENT_NODE, lend_node);
  *out = query.result;
  return status;
}

void oc_put_node(oc_document *document, const opcost_node *node, bool unitless) {
  oc_open_object(document, NULL);
  oc_put_fields(document, OPCOST_STRUCT_NODE, node, unitless);
  oc_put_tensors(document, "inputs", node->inputs, node->input_count);
  oc_put_tensors(document, "outputs", node->outputs, node->output_count);
  oc_close_object(document);
}

void oc_write_node(oc_document *document, const oc_query *query) {
  oc_lift_memory_limit(query->engine->script);
  oc_put_node(document, view_node(query), query->report->estimate.policy.unitless);
}

opcost_status opcost_report_node_json(const char **out, opcost_report *report, size_t index) {
  oc_query query = oc_report_query(report, index);
  return oc_document_json(out, &query, oc_write_node);
}

opcost_status opcost_lua_push_node(lua_State *L, opcost_report *report, size_t node) {
  oc_query query = oc_report_query(report, node);
  return oc_document_push(L, &query, oc_write_node);
}

/* ---- Op records. They have no names, so that equal ops give equal records. ---- */

static void put_record_tensors(oc_document *document, const char *key, const opcost_tensor *tensors,
                               size_t count) {
  oc_open_list(document, key);
  for (size_t i = 0; i < count; i++) {
    opcost_tensor unnamed = tensors[i];
    unnamed.name = NULL;
    if (unnamed.dtype)
      oc_put_tensor(document, &unnamed, true);
    else
      oc_put_null(document, NULL);
  }
  oc_close_list(document);
}

static void write_record(oc_document *document, const oc_query *query) {
  oc_script *script = query->engine->script;
  oc_lift_memory_limit(script);
  uint32_t step = oc_step_of_node(query->report, query->index);
  const oc_node *node = query->report->estimate.plan->steps.items[step].node;
  const opcost_node *view = view_node(query);
  oc_open_object(document, NULL);
  oc_put_text(document, "op", view->op);
  oc_put_text(document, "domain", view->domain);
  oc_put_text(document, "dialect", oc_dialect_name(node->type->dialect));
  if (node->type->opset) oc_put_integer(document, "opset", node->type->opset);
  if (node->attrs && node->attrs->count) {
    oc_push_attr(script, node->attrs);
    oc_put_lua_value(document, "attrs");
  }
  put_record_tensors(document, "inputs", view->inputs, view->input_count);
  put_record_tensors(document, "outputs", view->outputs, view->output_count);
  oc_close_object(document);
}

opcost_status opcost_report_record_json(const char **out, opcost_report *report, size_t index) {
  oc_query query = oc_report_query(report, index);
  return oc_document_json(out, &query, write_record);
}

opcost_status opcost_lua_push_record(lua_State *L, opcost_report *report, size_t node) {
  oc_query query = oc_report_query(report, node);
  return oc_document_push(L, &query, write_record);
}
