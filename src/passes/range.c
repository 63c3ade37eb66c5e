#include "passes/range.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The steps that share one work, and whose times are not measurements. */
typedef struct usage {
  uint32_t work_index;
  int64_t time_ns, nodes;
  double runs;
  bool own_device;
} usage;

typedef OC_LIST(usage) usages;

typedef struct finding {
  oc_doubt doubt;
  const char *family; /* to follow its reason, or NULL */
} finding;

typedef struct range_pass {
  oc_estimate *estimate;
  const oc_evidence *evidence;
  finding of_all;
  oc_map by_text;  /* the reasons */
  oc_map by_parts; /* the same by the addresses of a text's parts, which saves joining them */
  oc_range range;
  double measured_ns;
  /* Sums over the estimated time. */
  double time_ns;
  double op_spread_ns;       /* each work's time by its family's error */
  double op_spread_squares;  /* the squares of those */
  double below_ns, above_ns; /* how far off the uncalibrated time may be */
} range_pass;

/* Of several doubts, the largest counts. */
static void consider(finding *found, oc_doubt doubt, const char *family) {
  if (doubt.cause && doubt.error > found->doubt.error) *found = (finding){doubt, family};
}

static void consider_params(finding *found, const oc_evidence *evidence, const oc_reads *reads) {
  if (!oc_reads_meet(reads, &evidence->doubted_params)) return;
  for (size_t i = 0; i < evidence->of_params.count; i++)
    if (oc_has_param(reads, i)) consider(found, evidence->of_params.items[i], NULL);
}

/* Returns the error of a calibrated op of the work's family. */
static double consider_family(finding *found, const range_pass *pass, const oc_work *work,
                              double run_ns) {
  const oc_evidence *evidence = pass->evidence;
  const char *name = work->family ? work->family : "other";
  const oc_entry *entry = oc_map_find(&evidence->families, name, strlen(name));
  if (!entry) {
    consider(found, evidence->unmeasured, name);
    return 0;
  }
  const oc_family_evidence *family = entry->constant;
  uint64_t width = oc_width_bit(work->dtype);
  if (work->macs && !(family->mac_widths & width)) consider(found, evidence->other_dtype, name);
  if (run_ns < family->least_ns) consider(found, evidence->too_small, name);
  if (run_ns > family->most_ns) consider(found, evidence->too_large, name);
  consider(found, family->doubt, NULL);
  return family->error;
}

/* What a rule has assumed is always told, since the user can put it right. */
static void consider_assumption(finding *found, const oc_evidence *evidence, const oc_work *work) {
  if (!work->uncalibrated) return;
  double error = fmax(found->doubt.error, evidence->assumed.error);
  *found = (finding){.doubt = {evidence->assumed.cause, work->uncalibrated, error}};
}

static opcost_uncalibrated *reason_saying(range_pass *pass, const char *cause, const char *text) {
  oc_arena *arena = pass->estimate->arena;
  oc_entry *entry = oc_map_put(&pass->by_text, text, strlen(text), NULL);
  if (entry->pointer) return entry->pointer;
  opcost_uncalibrated *reason = OC_NEW(arena, opcost_uncalibrated, 1);
  reason->cause = oc_copy_text(arena, cause, strlen(cause));
  reason->reason = entry->key;
  *OC_PUSH(arena, pass->range.reasons) = reason;
  entry->pointer = reason;
  return reason;
}

static opcost_uncalibrated *reason_for(range_pass *pass, finding found) {
  const char *parts[] = {found.doubt.reason, found.family ? found.family : ""};
  oc_entry *entry = oc_map_put(&pass->by_parts, (const void *)parts, sizeof parts, NULL);
  if (entry->pointer) return entry->pointer;
  const char *text = oc_format(pass->estimate->arena, "%s%s", parts[0], parts[1]);
  entry->pointer = reason_saying(pass, found.doubt.cause, text);
  return entry->pointer;
}

int64_t oc_scale_time(int64_t time_ns, double error) {
  if (error == 0) return time_ns;
  double scaled = round((double)time_ns * exp(error));
  return fabs(scaled) < (double)INT64_MAX ? (int64_t)scaled : INT64_MAX;
}

static oc_work_error judge(range_pass *pass, const oc_result *result, const usage *used) {
  const oc_evidence *evidence = pass->evidence;
  double time_ns = (double)used->time_ns;
  finding found = pass->of_all;
  double error = consider_family(&found, pass, &result->work, time_ns / used->runs);
  consider_params(&found, evidence, &result->reads);
  if (result->reads.layer < evidence->of_layers.count)
    consider(&found, evidence->of_layers.items[result->reads.layer], NULL);
  if (used->own_device) consider(&found, evidence->own_device, NULL);
  consider_assumption(&found, evidence, &result->work);

  double spread_ns = time_ns * error;
  pass->time_ns += time_ns;
  pass->op_spread_ns += spread_ns;
  pass->op_spread_squares += spread_ns * spread_ns;
  if (!found.doubt.cause) return (oc_work_error){.error = error};

  double factor = exp(found.doubt.error);
  pass->below_ns += time_ns * (1 - 1 / factor);
  pass->above_ns += time_ns * (factor - 1);
  opcost_uncalibrated *reason = reason_for(pass, found);
  reason->time_ns += used->time_ns;
  reason->nodes += used->nodes;
  return (oc_work_error){hypot(error, found.doubt.error), reason};
}

/* In the order of the works' first steps, so that sums do not depend on how works are numbered. The
 * totals have shown that these sums do not overflow. */
static usages add_up_usage(range_pass *pass, oc_arena *scratch) {
  const oc_estimate *estimate = pass->estimate;
  usages all = {0};
  OC_RESERVE(scratch, all, estimate->work_count);
  usage **by_work = OC_NEW(scratch, usage *, estimate->work_count);
  for (size_t i = 0, count = estimate->plan->steps.count; i < count; i++) {
    const oc_line *line = &estimate->lines[i];
    if (line->measured) pass->measured_ns += (double)line->timing.time_ns * (double)line->runs;
    if (line->measured || !line->runs || line->timing.time_ns <= 0) continue;
    usage *used = by_work[line->work_index];
    if (!used) {
      used = by_work[line->work_index] = OC_PUSH(scratch, all);
      used->work_index = line->work_index;
    }
    used->time_ns += line->timing.time_ns * line->runs;
    used->runs += (double)line->runs;
    used->nodes++;
    if (oc_device_of(estimate, i) != estimate->device) used->own_device = true;
  }
  return all;
}

/* The error of the estimated time, were all of it calibrated. Where whole models were measured,
 * theirs holds unless a few works dominate. Else nothing shows that the ops' errors cancel. */
static double calibrated_error(const range_pass *pass) {
  double model_error = pass->evidence->model_error;
  if (model_error == 0 || pass->estimate->plan->records) return pass->op_spread_ns / pass->time_ns;
  return fmax(model_error, sqrt(pass->op_spread_squares) / pass->time_ns);
}

/* The calibrated error and the doubts are independent, so their squares add. Measurements are
 * exact. */
static void set_totals(const range_pass *pass) {
  opcost_totals *totals = &pass->estimate->totals;
  double error = calibrated_error(pass);
  double down = hypot(error, log1p(-pass->below_ns / pass->time_ns));
  double up = hypot(error, log1p(pass->above_ns / pass->time_ns));
  double estimated_share = pass->time_ns / (pass->time_ns + pass->measured_ns);
  totals->time_low_ns = oc_scale_time(totals->time_ns, log1p(estimated_share * expm1(-down)));
  totals->time_high_ns = oc_scale_time(totals->time_ns, log1p(estimated_share * expm1(up)));
  for (size_t i = 0; i < pass->range.reasons.count; i++)
    totals->uncalibrated_ns += pass->range.reasons.items[i]->time_ns;
  if (totals->uncalibrated_ns > totals->time_ns) totals->uncalibrated_ns = totals->time_ns;
}

static int compare_reasons(const void *a, const void *b) {
  const opcost_uncalibrated *first = *(const opcost_uncalibrated *const *)a;
  const opcost_uncalibrated *second = *(const opcost_uncalibrated *const *)b;
  if (first->time_ns != second->time_ns) return first->time_ns > second->time_ns ? -1 : 1;
  return strcmp(first->reason, second->reason);
}

oc_range oc_find_range(oc_estimate *estimate, const oc_costing *costing,
                       const oc_evidence *evidence, const oc_reads *device_reads) {
  range_pass pass = {estimate, evidence, .by_text = {.arena = estimate->arena},
                     .by_parts = {.arena = estimate->arena}};
  pass.range.by_work = OC_NEW(estimate->arena, oc_work_error, estimate->work_count);
  consider(&pass.of_all, evidence->of_all, NULL);
  consider_params(&pass.of_all, evidence, device_reads);

  oc_arena *scratch = oc_arena_child(estimate->arena);
  usages all = add_up_usage(&pass, scratch);
  for (size_t i = 0; i < all.count; i++) {
    uint32_t work = all.items[i].work_index;
    pass.range.by_work[work] = judge(&pass, costing->results.items[work], &all.items[i]);
  }
  oc_arena_free(scratch);

  estimate->totals.time_low_ns = estimate->totals.time_ns;
  estimate->totals.time_high_ns = estimate->totals.time_ns;
  if (pass.time_ns > 0) set_totals(&pass);
  if (pass.range.reasons.count > 1)
    qsort((void *)pass.range.reasons.items, pass.range.reasons.count, sizeof(void *),
          compare_reasons);
  return pass.range;
}
