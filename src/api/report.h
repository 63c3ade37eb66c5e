/* What is behind an opcost_report. */
#ifndef OC_API_REPORT_H
#define OC_API_REPORT_H

#include "api/model.h"
#include "api/query.h"
#include "passes/range.h"

/* The calls on a report that lend their result. Each has an arena of its own. */
typedef enum oc_report_result {
  OC_LENT_NODE,
  OC_LENT_OUTPUTS,
  OC_LENT_CRITICAL_PATH,
  OC_LENT_LIVE_AT_PEAK,
  OC_LENT_COLUMN,
  OC_LENT_GROUPS,
  OC_LENT_MODULES,
  OC_LENT_EXPLANATION,
  OC_LENT_OPLIST,
  OC_REPORT_RESULT_COUNT
} oc_report_result;

struct opcost_report {
  opcost_model *model;
  oc_analysis *analysis;
  oc_arena arena;
  oc_arena *lent[OC_REPORT_RESULT_COUNT];
  oc_estimate estimate;
  oc_range range;
  int64_t revision; /* of the engine's settings */
  const char *device_name;
  oc_notes rule_names;
  oc_notes notes; /* on the model, then on the settings */
  bool not_calibrated;
  bool new_analysis;             /* it was made for this report */
  const opcost_summary *summary; /* made when first asked for */
  const uint32_t *listed;        /* the step of each node; NULL if every step is one */
};

/* A query about the report, or about one of its nodes. */
oc_query oc_report_query(opcost_report *report, size_t index);
opcost_status oc_query_report(oc_query *query, oc_report_result kind, void (*body)(oc_query *));

static inline size_t oc_node_count(const opcost_report *report) {
  return (size_t)report->estimate.totals.nodes;
}

/* The two below are for use within a call, and fail if there is no such node. */

uint32_t oc_step_of_node(const opcost_report *report, size_t index);
/* `count`, or less if the report ends sooner after node `first`. */
size_t oc_nodes_from(const opcost_report *report, size_t first, size_t count);

#endif
