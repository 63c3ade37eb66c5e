/* The modules of a report's model. */
#include "api/report.h"

static void list_modules(oc_query *query) {
  const oc_map *classes = &query->report->model->version->original->modules;
  size_t count = classes->entries.count;
  const opcost_module **modules = OC_NEW(query->arena, const opcost_module *, count);
  for (size_t i = 0; i < count; i++) {
    const oc_entry *entry = classes->entries.items[i];
    opcost_module module = {.scope = entry->key, .class_name = entry->constant};
    modules[i] = oc_copy(query->arena, &module, 1, sizeof module);
  }
  query->result = (const void *)modules;
  query->count = count;
}

opcost_status opcost_report_modules(const opcost_module *const **out, size_t *count,
                                    opcost_report *report) {
  oc_query query = oc_report_query(report, 0);
  opcost_status status = oc_query_report(&query, OC_LENT_MODULES, list_modules);
  *out = (const opcost_module *const *)query.result;
  *count = query.count;
  return status;
}
