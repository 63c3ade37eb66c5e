#include "passes/cost/lines.h"

static const oc_work *lasting_work(oc_arena *arena, const oc_result *result) {
  if (result->cached) return &result->work;
  oc_work *work = oc_copy(arena, &result->work, 1, sizeof *work);
  work->inputs = oc_copy(arena, work->inputs, result->operand_count, sizeof(oc_operand));
  work->outputs = work->inputs + (result->work.outputs - result->work.inputs);
  if (work->others.count)
    work->others.items = oc_copy(arena, work->others.items, work->others.count, sizeof(oc_kernel));
  oc_border *border = &work->border;
  if (border->crossings.count)
    border->crossings.items =
        oc_copy(arena, border->crossings.items, border->crossings.count, sizeof(oc_crossing));
  return work;
}

static bool has_packed_input(const oc_work *work) {
  for (const oc_operand *input = work->inputs; input < work->outputs; input++)
    if (input->packed) return true;
  return false;
}

/* The step that has this one's time, or OC_NONE. One whose own work says that it is fused follows
 * its producer into that one's kernel. */
static uint32_t kernel_step(const oc_costing *costing, uint32_t step) {
  if (!oc_is_fused(costing, step)) return OC_NONE;
  uint32_t kernel = costing->steps[step].fused_into;
  if (kernel == OC_NONE) kernel = step;
  uint32_t group = costing->steps[kernel].group;
  if (group != OC_NONE) kernel = costing->groups.items[group].main;
  return kernel == step ? OC_NONE : kernel;
}

static void copy_groups(oc_estimate *estimate, const oc_costing *costing,
                        const oc_work *const *works) {
  oc_arena *arena = estimate->arena;
  const uint32_t *members =
      oc_copy(arena, costing->members.items, costing->members.count, sizeof *members);
  oc_group *groups = OC_NEW(arena, oc_group, costing->groups.count);
  for (size_t i = 0; i < costing->groups.count; i++) {
    const oc_fused_group *fused = &costing->groups.items[i];
    groups[i] = (oc_group){members + fused->first_member, fused->count};
    oc_line *line = &estimate->lines[fused->main];
    line->fused = &groups[i];
    line->work = works[fused->result];
    line->work_index = fused->result;
  }
}

void oc_start_lines(oc_estimate *estimate, const oc_costing *costing) {
  oc_arena *arena = estimate->arena;
  estimate->work_count = costing->results.count;
  const oc_work **works = OC_NEW(arena, const oc_work *, estimate->work_count);
  for (size_t i = 0; i < estimate->work_count; i++) {
    works[i] = lasting_work(arena, costing->results.items[i]);
    estimate->has_packed |= has_packed_input(works[i]);
  }
  size_t step_count = estimate->plan->steps.count;
  estimate->lines = OC_NEW(arena, oc_line, step_count);
  for (uint32_t i = 0; i < step_count; i++) {
    oc_line *line = &estimate->lines[i];
    line->work = works[costing->steps[i].result];
    /* With all three bit fields set, a new page is written and not read first, so it faults once.
     */
    line->work_index = costing->steps[i].result;
    line->measured = false;
    line->dropped = false;
    line->fused_into = kernel_step(costing, i);
  }
  copy_groups(estimate, costing, works);
}
