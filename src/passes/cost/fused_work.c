#include "passes/cost/fused_work.h"

#include <string.h>

#include "base/checked.h"
#include "estimate/border.h"

static oc_group fused_steps(oc_arena *arena, oc_group candidate, const oc_fusion *fusion) {
  uint32_t *steps = OC_NEW(arena, uint32_t, fusion->count);
  for (uint32_t i = 0; i < fusion->count; i++) steps[i] = candidate.steps[fusion->positions[i]];
  return (oc_group){steps, fusion->count};
}

static const oc_work **own_works(oc_arena *arena, const oc_costing *costing, oc_group group) {
  const oc_work **works = OC_NEW(arena, const oc_work *, group.count);
  for (uint32_t i = 0; i < group.count; i++)
    works[i] = &oc_own_result(costing, group.steps[i])->work;
  return works;
}

/* Whether data leaves the fused steps and comes back to them, through steps that the rule left out.
 * The candidate as a whole has no such path. */
static bool has_detour(oc_arena *scratch, const oc_plan *plan, oc_group candidate, oc_group fused) {
  bool *downstream = OC_NEW(scratch, bool, candidate.count); /* of the fused steps, and not one */
  for (uint32_t member = 0; member < candidate.count; member++) {
    const oc_step *step = &plan->steps.items[candidate.steps[member]];
    bool is_fused = oc_position_in(fused, candidate.steps[member]) != OC_NONE;
    for (uint32_t i = 0; i < step->use_count; i++) {
      uint32_t input = oc_step_links(plan, step)[i];
      uint32_t source = oc_position_in(candidate, plan->values.items[input].producer);
      if (source == OC_NONE) continue;
      if (is_fused && downstream[source]) return true;
      if (!is_fused) downstream[member] |= downstream[source] || oc_made_inside(plan, fused, input);
    }
  }
  return false;
}

/* A rule that gives work may keep one op alone, whose time depends on its neighbours. */
static bool can_fuse(oc_arena *scratch, oc_plan *plan, const oc_fusion *fusion,
                     const oc_candidate *candidate, oc_group fused) {
  uint32_t least = fusion->gives_work ? 1 : 2;
  if (fused.count < least) return false;
  if (!candidate->rule) return true;
  if (candidate->rule->single_result && oc_count_results(plan, fused) > 1) return false;
  return !has_detour(scratch, plan, candidate->group, fused);
}

/* The main step's own work, as the start of the kernel's. The lists and arrays stay `work`'s. */
static void start_from_own(oc_work *work, oc_arena *arena, const oc_work *own,
                           const oc_step *step) {
  oc_work copy = *own;
  copy.rule = work->rule;
  copy.inputs = work->inputs;
  copy.outputs = work->outputs;
  copy.others = work->others;
  copy.border = work->border;
  memcpy(copy.inputs, own->inputs, step->node->input_count * sizeof *own->inputs);
  memcpy(copy.outputs, own->outputs, step->output_count * sizeof *own->outputs);
  copy.others.count = 0;
  for (size_t i = 0; i < own->others.count; i++)
    *OC_PUSH(arena, copy.others) = own->others.items[i];
  copy.gives.read_total = false;
  copy.gives.written_total = false;
  copy.gives.launches = false;
  *work = copy;
}

/* A region's rule says how long the kernel takes. The op keeps its own counts and memory. */
static void keep_own_counts(oc_work *work, const oc_work *own, const oc_step *step) {
  work->macs = own->macs;
  work->recomputed_macs = own->recomputed_macs;
  work->ops = own->ops;
  work->family = own->family;
  work->params = own->params;
  work->persistent = own->persistent;
  work->persistent_bytes = own->persistent_bytes;
  work->output_bytes = own->output_bytes;
  if (!work->gives.dtype) work->dtype = own->dtype;
  for (uint32_t i = 0; i < step->node->input_count; i++) {
    int64_t moved = work->inputs[i].moved;
    work->inputs[i] = own->inputs[i];
    if (work->gives.read) work->inputs[i].moved = moved;
  }
  for (uint32_t i = 0; i < step->output_count; i++) {
    int64_t moved = work->outputs[i].moved;
    work->outputs[i] = own->outputs[i];
    if (work->gives.written) work->outputs[i].moved = moved;
  }
}

/* Shares out a total that the rule gave among one side of the border. */
static void scale_side(oc_border *border, bool written, int64_t total) {
  int64_t *sum = written ? &border->written : &border->read;
  for (size_t i = 0; *sum > 0 && i < border->crossings.count; i++) {
    oc_crossing *crossing = &border->crossings.items[i];
    if (crossing->written != written) continue;
    double share = (double)crossing->moved / (double)*sum;
    crossing->moved = share < 1 ? (int64_t)(share * (double)total) : total;
  }
  *sum = total;
}

static void take_border_traffic(oc_work *work, oc_guard *guard) {
  oc_border *border = &work->border;
  if (work->gives.read_total) scale_side(border, false, oc_main_read(work));
  if (work->gives.written_total) scale_side(border, true, oc_main_written(work));
  work->read = oc_add(guard, border->read, work->others_read, "the count of bytes read");
  work->written =
      oc_add(guard, border->written, work->others_written, "the count of bytes written");
  bool has_work = work->macs || work->ops || border->read || border->written;
  if (!work->gives.launches && !work->launches) work->launches = has_work;
}

/* The kernel's time is a guess if any of its ops' counts is. */
static void inherit_marks(oc_work *work, const oc_work *const *works, uint32_t count) {
  for (uint32_t i = 0; i < count && !work->reason; i++) work->reason = works[i]->reason;
  for (uint32_t i = 0; i < count && !work->uncalibrated; i++)
    work->uncalibrated = works[i]->uncalibrated;
}

static void complete_work(oc_result *result, oc_arena *arena, oc_arena *scratch,
                          const oc_costing *costing, const oc_candidate *candidate,
                          oc_group fused) {
  oc_work *work = &result->work;
  bool given = result->fusion.gives_work;
  bool is_region = candidate->rule != NULL;
  uint32_t main = candidate->group.steps[result->fusion.main];
  const oc_work *own = &oc_own_result(costing, main)->work;
  if (!given) start_from_own(work, arena, own, oc_step_at(costing, main));
  if (given && is_region) keep_own_counts(work, own, oc_step_at(costing, main));
  work->adds_fused_compute = !given || (is_region && !work->gives.compute_ns);

  const oc_work **works = own_works(scratch, costing, fused);
  if (!given || is_region) inherit_marks(work, works, fused.count);
  works[oc_position_in(fused, main)] = work;
  oc_find_border(&work->border, arena, scratch, costing->context->plan, fused, works);
  take_border_traffic(work, arena->guard);
}

void oc_evaluate_fusion(oc_result *result, oc_arena *arena, const oc_costing *costing,
                        const oc_candidate *candidate, int trace) {
  const oc_context *context = costing->context;
  oc_arena *scratch = costing->rule_scratch;
  oc_arena_reset(scratch);
  const oc_work **works = own_works(scratch, costing, candidate->group);
  oc_border border = {0};
  if (candidate->rule)
    oc_find_border(&border, scratch, scratch, context->plan, candidate->group, works);
  for (uint32_t i = 0; i < candidate->group.count; i++)
    oc_add_reads(&result->reads, &oc_own_result(costing, candidate->group.steps[i])->reads);

  oc_ask_fusion(&result->fusion, &result->work, &result->reads, context, candidate, works, &border,
                trace);
  oc_group fused = fused_steps(scratch, candidate->group, &result->fusion);
  if (can_fuse(scratch, context->plan, &result->fusion, candidate, fused))
    complete_work(result, arena, scratch, costing, candidate, fused);
  else
    result->fusion.count = 0;
}
