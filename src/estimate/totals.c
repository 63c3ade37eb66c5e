#include "estimate/totals.h"

#include "base/checked.h"
#include "estimate/phases.h"

static void add_work(oc_guard *guard, opcost_totals *totals, const oc_line *line) {
  const oc_work *work = line->work;
  oc_accumulate(guard, &totals->cost, line->cost, line->runs, "the total cost");
  oc_accumulate(guard, &totals->macs, work->macs, line->runs, "the total of MACs");
  oc_accumulate(guard, &totals->ops, OC_FLOPS_PER_MAC * work->macs + work->ops, line->runs,
                "the total of FLOPs");
  if (line->fused_into != OC_NONE) return;
  oc_accumulate(guard, &totals->read_bytes, work->read, line->runs, "the total of bytes read");
  oc_accumulate(guard, &totals->written_bytes, work->written, line->runs,
                "the total of bytes written");
}

static void add_doubt(oc_guard *guard, opcost_totals *totals, const oc_step *step,
                      const oc_line *line) {
  totals->inaccurate_nodes++;
  bool time_is_sure = line->measured && !step->guess;
  if (time_is_sure) return;
  oc_accumulate(guard, &totals->inaccurate_ns, line->timing.time_ns, line->runs, "the total time");
}

/* How long the products that the model needs would take at the device's peak. */
static double time_at_peak(const oc_estimate *estimate, uint32_t step) {
  const oc_line *line = &estimate->lines[step];
  const oc_work *work = line->work;
  if (work->macs <= work->recomputed_macs) return 0;
  if (oc_is_recomputed(estimate->plan, step)) return 0;
  double flops =
      OC_FLOPS_PER_MAC * (double)(work->macs - work->recomputed_macs) * (double)line->runs;
  return flops / oc_peak(oc_device_of(estimate, step), OC_MATRIX, work->dtype);
}

void oc_add_totals(oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  oc_guard *guard = estimate->arena->guard;
  opcost_totals totals = estimate->totals;
  oc_timing sum = {0};
  double peak_ns = 0;
  for (uint32_t i = 0; i < plan->steps.count; i++) {
    const oc_step *step = &plan->steps.items[i];
    const oc_line *line = &estimate->lines[i];
    totals.nodes += !line->dropped;
    if (!line->runs) continue;
    oc_timing_add(guard, &sum, line->timing, line->runs);
    add_work(guard, &totals, line);
    peak_ns += time_at_peak(estimate, i);
    totals.measured_nodes += line->measured;
    if (oc_reason(step, line)) add_doubt(guard, &totals, step, line);
  }
  totals.time_ns = sum.time_ns - totals.overlapped_ns;
  totals.compute_ns = sum.compute_ns;
  totals.memory_ns = sum.memory_ns;
  totals.intermediate_ns = sum.intermediate_ns;
  if (totals.time_ns > 0) totals.mfu = peak_ns / (double)totals.time_ns;
  totals.inaccurate = totals.inaccurate_nodes > 0;
  totals.peak_bytes =
      oc_add(guard, totals.persistent_bytes, estimate->peak_live_bytes, "the peak memory");
  estimate->totals = totals;
  oc_add_phase_totals(estimate);
}
