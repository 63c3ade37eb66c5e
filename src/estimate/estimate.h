/* A plan's works turned into times, memory and totals. */
#ifndef OC_ESTIMATE_H
#define OC_ESTIMATE_H

#include "base/map.h"
#include "estimate/group.h"
#include "estimate/plan.h"
#include "estimate/policy.h"
#include "estimate/timing.h"

/* The figures of one step, for one run of it. */
typedef struct oc_line {
  const oc_work *work;
  oc_timing timing;
  oc_traffic traffic;
  int64_t cost, runs, start_ns, live_bytes;
  int64_t params, param_bytes; /* that belong to it, however often it runs */
  const oc_group *fused;       /* the steps that its kernel does, itself among them; or NULL */
  uint32_t fused_into;         /* the step that has its time, or OC_NONE */
  uint32_t work_index : 30;    /* lines with the same work have the same */
  bool measured : 1;
  bool dropped : 1; /* it is in an alternative that does not count */
} oc_line;

/* The memory of one value. It is live from its first tick to its last, both included. */
typedef struct oc_buffer {
  int64_t bytes;
  uint32_t root; /* the value that owns the memory: itself, unless it is a view */
  uint32_t first_tick, last_tick;
} oc_buffer;

typedef struct oc_estimate {
  oc_arena *arena;
  oc_plan *plan;
  oc_policy policy;
  const oc_device *device;
  const oc_device **record_devices; /* NULL, or by step; an entry may be NULL too */
  const oc_map *donated;            /* NULL, or the names of the inputs that the caller gives up */
  size_t work_count;                /* each line's `work_index` is below it */
  bool has_packed;                  /* false if no work has a `packed` input */
  oc_line *lines;                   /* by step */

  /* NULL, or by step: the part of all its runs during which earlier steps still run. */
  int64_t *hidden_ns;
  oc_buffer *buffers; /* by value */
  uint32_t peak_tick;
  int64_t peak_live_bytes;
  opcost_totals totals;
  OC_LIST(const char *) unmatched;  /* measurements of no step */
  OC_LIST(const char *) mismatched; /* measurements of a step at other shapes */
} oc_estimate;

static inline const oc_device *oc_device_of(const oc_estimate *estimate, size_t step) {
  const oc_device *own = estimate->record_devices ? estimate->record_devices[step] : NULL;
  return own ? own : estimate->device;
}

static inline bool oc_overlaps(const oc_estimate *estimate, size_t step) {
  const oc_node_extra *extra = estimate->plan->steps.items[step].node->extra;
  if (extra && extra->overlap) return extra->overlap > 0;
  return oc_device_of(estimate, step)->overlap;
}

/* For schedules: the bytes that are live at a tick, and the part of them that is model inputs. */
static inline void oc_note_live(oc_estimate *estimate, uint32_t tick, int64_t all, int64_t inputs) {
  if (all - inputs > estimate->totals.peak_activation_bytes)
    estimate->totals.peak_activation_bytes = all - inputs;
  if (all <= estimate->peak_live_bytes) return;
  estimate->peak_live_bytes = all;
  estimate->peak_tick = tick;
}

/* The figure by which steps are ranked: the time, or the unitless cost. */
static inline int64_t oc_price(const oc_estimate *estimate, const oc_line *line) {
  return estimate->policy.unitless ? line->cost : line->timing.time_ns;
}

static inline void oc_set_measured(oc_estimate *estimate, size_t step, int64_t price) {
  oc_line *line = &estimate->lines[step];
  line->measured = true;
  if (estimate->policy.unitless)
    line->cost = price;
  else
    line->timing.time_ns = price;
}

static inline bool oc_has_measured_line(const oc_estimate *estimate, const oc_frame *frame) {
  for (size_t i = frame->first; i < frame->end; i++)
    if (estimate->lines[i].measured) return true;
  return false;
}

/* Why a line is inaccurate, or NULL. A measured time leaves guessed counts as they are. */
static inline const char *oc_reason(const oc_step *step, const oc_line *line) {
  if (line->work->reason) return line->work->reason;
  return step->guess;
}

#endif
