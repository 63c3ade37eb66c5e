#include "estimate/run.h"

#include "estimate/alternatives.h"
#include "estimate/apply_measured.h"
#include "estimate/buffers.h"
#include "estimate/parameters.h"
#include "estimate/residency.h"
#include "estimate/schedule_order.h"
#include "estimate/schedule_ready.h"
#include "estimate/time_steps.h"
#include "estimate/totals.h"

void oc_estimate_run(oc_estimate *estimate, const oc_measurements *measurements) {
  const oc_plan *plan = estimate->plan;
  bool in_order = estimate->policy.schedule == OC_SCHEDULE_ORDER;
  for (size_t i = 0; i < plan->steps.count; i++) {
    oc_line *line = &estimate->lines[i];
    line->runs = plan->steps.items[i].runs;
    if (line->fused_into != OC_NONE) continue;
    oc_traffic cold = oc_cold_traffic(line->work, plan->records);
    /* Field by field, since copying the struct as a whole stalls the processor. */
    line->traffic.main_bytes = cold.main_bytes;
    line->traffic.missed = cold.missed;
    line->traffic.alone = cold.alone;
  }
  estimate->buffers = OC_NEW(estimate->arena, oc_buffer, plan->values.count);
  if (in_order || estimate->policy.residency) oc_assign_buffers(estimate);
  if (estimate->policy.residency) oc_follow_residency(estimate);
  oc_time_steps(estimate, NULL);
  oc_apply_measurements(estimate, measurements);
  oc_drop_cheaper_alternatives(estimate);
  oc_finish_measurements(estimate, measurements);
  if (in_order) {
    oc_find_live_bytes(estimate);
    oc_find_start_times(estimate);
  } else {
    oc_schedule_when_ready(estimate);
  }
  oc_count_parameters(estimate);
  oc_add_totals(estimate);
}
