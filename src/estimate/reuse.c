#include "estimate/reuse.h"

#include "estimate/schedule_order.h"
#include "estimate/time_steps.h"
#include "estimate/totals.h"

bool oc_may_reuse(const oc_estimate *estimate, const oc_measurements *measurements) {
  if (estimate->policy.schedule != OC_SCHEDULE_ORDER || measurements->sources.count) return false;
  if (estimate->donated && estimate->donated->entries.count) return false;
  const oc_plan *plan = estimate->plan;
  for (size_t i = 0; i < plan->frames.count; i++)
    if (plan->frames.items[i]->alternative) return false;
  return true;
}

static bool same_operands(const oc_operand *a, const oc_operand *b, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (a[i].moved != b[i].moved || a[i].allocated != b[i].allocated) return false;
    if (a[i].packed != b[i].packed || a[i].alias != b[i].alias) return false;
  }
  return true;
}

static bool same_border(const oc_border *a, const oc_border *b) {
  if (a->crossings.count != b->crossings.count) return false;
  for (size_t i = 0; i < a->crossings.count; i++) {
    const oc_crossing *x = &a->crossings.items[i];
    const oc_crossing *y = &b->crossings.items[i];
    if (x->member != y->member || x->operand != y->operand) return false;
    if (x->written != y->written || x->moved != y->moved) return false;
  }
  return true;
}

static bool same_traffic(const oc_step *step, const oc_work *a, const oc_work *b) {
  if (oc_main_read(a) != oc_main_read(b) || oc_main_written(a) != oc_main_written(b)) return false;
  if (!same_operands(a->inputs, b->inputs, step->node->input_count)) return false;
  if (!same_operands(a->outputs, b->outputs, step->output_count)) return false;
  return a->fused_into == b->fused_into && same_border(&a->border, &b->border);
}

static bool same_memory(const oc_work *a, const oc_work *b) {
  if (a->workspace_bytes != b->workspace_bytes || a->params != b->params) return false;
  if (a->persistent != b->persistent || a->persistent_bytes != b->persistent_bytes) return false;
  return a->stored_bytes == b->stored_bytes && a->capacity_bytes == b->capacity_bytes;
}

static bool same_fusion(const oc_line *a, const oc_line *b) {
  if (a->fused_into != b->fused_into) return false;
  if (!a->fused || !b->fused) return a->fused == b->fused;
  return oc_same_steps(*a->fused, *b->fused);
}

static bool has_same_bytes(const oc_step *step, const oc_line *line, const oc_line *old) {
  if (!same_fusion(line, old)) return false;
  if (line->work == old->work) return true;
  return same_memory(line->work, old->work) && same_traffic(step, line->work, old->work);
}

static void copy_figures(oc_line *line, const oc_line *old) {
  line->timing = old->timing;
  line->traffic = old->traffic;
  line->cost = old->cost;
  line->runs = old->runs;
  line->live_bytes = old->live_bytes;
  line->params = old->params;
  line->param_bytes = old->param_bytes;
}

static void clear_figures(oc_line *lines, size_t count) {
  for (size_t i = 0; i < count; i++) copy_figures(&lines[i], &(oc_line){0});
}

typedef OC_LIST(uint32_t) step_list;

/* Also lists the steps that have other works. False if any moves or holds other bytes. */
static bool copy_lines(step_list *changed, oc_estimate *estimate, const oc_estimate *earlier) {
  const oc_plan *plan = estimate->plan;
  for (uint32_t i = 0; i < plan->steps.count; i++) {
    oc_line *line = &estimate->lines[i];
    const oc_line *old = &earlier->lines[i];
    if (!has_same_bytes(&plan->steps.items[i], line, old)) {
      clear_figures(estimate->lines, i);
      return false;
    }
    copy_figures(line, old);
    if (line->work != old->work) *OC_PUSH(estimate->arena, *changed) = i;
  }
  return true;
}

static void copy_memory(oc_estimate *estimate, const oc_estimate *earlier) {
  const oc_plan *plan = estimate->plan;
  estimate->buffers =
      oc_copy(estimate->arena, earlier->buffers, plan->values.count, sizeof(oc_buffer));
  estimate->peak_tick = earlier->peak_tick;
  estimate->peak_live_bytes = earlier->peak_live_bytes;
  estimate->totals.peak_activation_bytes = earlier->totals.peak_activation_bytes;
  estimate->totals.params = earlier->totals.params;
  estimate->totals.param_bytes = earlier->totals.param_bytes;
  estimate->totals.persistent_bytes = earlier->totals.persistent_bytes;
}

bool oc_estimate_from(oc_estimate *estimate, const oc_estimate *earlier) {
  step_list changed = {0};
  if (!copy_lines(&changed, estimate, earlier)) return false;
  copy_memory(estimate, earlier);
  oc_time_steps(estimate, &(oc_group){changed.items, (uint32_t)changed.count});
  oc_find_start_times(estimate);
  oc_add_totals(estimate);
  return true;
}
