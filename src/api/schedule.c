/* What a report says of the order in which nodes run: the critical path and the memory peak. */
#include "api/report.h"
#include "estimate/critical_path.h"

static void list_critical_path(oc_query *query) {
  const opcost_report *report = query->report;
  size_t count = 0;
  const uint32_t *steps =
      oc_critical_path(&count, &query->engine->script->scratch, &report->estimate);
  size_t *nodes = OC_NEW(query->arena, size_t, count);
  size_t node = 0;
  for (size_t i = 0; i < count; i++) {
    while (oc_step_of_node(report, node) != steps[i]) node++;
    nodes[i] = node;
  }
  query->result = nodes;
  query->count = count;
}

opcost_status opcost_report_critical_path(const size_t **out, size_t *count,
                                          opcost_report *report) {
  oc_query query = oc_report_query(report, 0);
  opcost_status status = oc_query_report(&query, OC_LENT_CRITICAL_PATH, list_critical_path);
  *out = query.result;
  *count = query.count;
  return status;
}

static bool is_live_at(const oc_buffer *buffer, uint32_t tick) {
  return buffer->bytes > 0 && buffer->first_tick <= tick && tick <= buffer->last_tick;
}

static void list_live_at_peak(oc_query *query) {
  const oc_estimate *estimate = &query->report->estimate;
  OC_LIST(const opcost_live_tensor *) live = {0};
  for (uint32_t i = 0; i < estimate->plan->values.count; i++) {
    const oc_buffer *buffer = &estimate->buffers[i];
    if (!is_live_at(buffer, estimate->peak_tick)) continue;
    opcost_live_tensor *tensor = OC_NEW(query->arena, opcost_live_tensor, 1);
    tensor->name = oc_value_name(query->arena, estimate->plan, i);
    tensor->bytes = buffer->bytes;
    *OC_PUSH(query->arena, live) = tensor;
  }
  query->result = (const void *)live.items;
  query->count = live.count;
}

opcost_status opcost_report_live_at_peak(const opcost_live_tensor *const **out, size_t *count,
                                         opcost_report *report) {
  oc_query query = oc_report_query(report, 0);
  opcost_status status = oc_query_report(&query, OC_LENT_LIVE_AT_PEAK, list_live_at_peak);
  *out = (const opcost_live_tensor *const *)query.result;
  *count = query.count;
  return status;
}
