#include "estimate/totals.h"

#include "base/checked.h"
#include "estimate/parameters.h"
#include "estimate/phases.h"

static void add_work(oc_guard *guard, opcost_totals *totals, const oc_line *line) {
  const oc_work *work = line->work;
  oc_accumulate(guard, &totals->cost, line->cost, line->runs, "the total cost");
  oc_accumulate(guard, &totals->macs, work->macs, line->runs, "the total of MACs");
  oc_accumulate(guard, &totals->ops, 2 * work->macs + work->ops, line->runs, "the total of FLOPs");
  if (line->fused_into != OC_NONE) return;
  oc_accumulate(guard, &totals->read_bytes, work->read, line->runs, "the total of bytes read");
  oc_accumulate(guard, &totals->written_bytes, work->written, line->runs,
                "the total of bytes written");
}

void oc_add_totals(oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  oc_guard *guard = estimate->arena->guard;
  opcost_totals *totals = &estimate->totals;
  oc_timing sum = {0};
  oc_count_parameters(estimate);
  for (size_t i = 0; i < plan->steps.count; i++) {
    const oc_step *step = &plan->steps.items[i];
    const oc_line *line = &estimate->lines[i];
    totals->nodes += !line->dropped;
    if (!line->runs) continue;
    oc_timing_add(guard, &sum, line->timing, line->runs);
    add_work(guard, totals, line);
    totals->measured_nodes += line->measured;
    if (!oc_reason(step, line)) continue;
    totals->inaccurate_nodes++;
    bool time_is_sure = line->measured && !step->guess;
    if (time_is_sure) continue;
    oc_accumulate(guard, &totals->inaccurate_ns, line->timing.time_ns, line->runs,
                  "the total time");
  }
  totals->time_ns = sum.time_ns - totals->overlapped_ns;
  totals->compute_ns = sum.compute_ns;
  totals->memory_ns = sum.memory_ns;
  totals->intermediate_ns = sum.intermediate_ns;
  totals->inaccurate = totals->inaccurate_nodes > 0;
  totals->peak_bytes =
      oc_add(guard, totals->persistent_bytes, estimate->peak_live_bytes, "the peak memory");
  oc_add_phase_totals(estimate);
}
