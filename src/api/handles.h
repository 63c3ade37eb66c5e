/* What is behind an opcost_report. */
#ifndef OC_HANDLES_H
#define OC_HANDLES_H

#include "api/model.h"
#include "passes/infer/inference.h"

struct opcost_report {
  opcost_model *model;
  oc_analysis *analysis;
  oc_arena arena;
  oc_arena *lent; /* what the latest getter returned */
  oc_estimate estimate;
  int64_t revision;
  const char *device_name;
  const char **rule_names;
  size_t rule_count;
  const opcost_summary *summary; /* made when first asked for */
  const uint32_t *listed;        /* the step of each node; NULL if every step is one */
};

static inline uint32_t oc_step_of_node(const opcost_report *report, size_t index) {
  return report->listed ? report->listed[index] : (uint32_t)index;
}
/* A step's view without its tensors. Names are put together in `arena`; with none, they are NULL.
 */
void oc_view_step(opcost_node *out, oc_arena *arena, const oc_estimate *estimate, uint32_t index);

/* The folder of the shipped rules, from malloc(); NULL if it is not found. */
char *oc_find_shipped_rules(void);

#endif
