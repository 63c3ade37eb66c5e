#include "estimate/alternatives.h"

static double frame_price(const oc_estimate *estimate, const oc_frame *frame) {
  double price = 0;
  for (size_t i = frame->first; i < frame->end; i++)
    price += (double)estimate->lines[i].runs * (double)oc_price(estimate, &estimate->lines[i]);
  return price;
}

static void drop(oc_estimate *estimate, const oc_frame *frame) {
  for (size_t i = frame->first; i < frame->end; i++) {
    estimate->lines[i].runs = 0;
    estimate->lines[i].dropped = true;
  }
}

typedef struct alternative {
  const oc_frame *frame;
  double price;
  bool measured;
} alternative;

static bool outranks(alternative a, alternative b) {
  if (a.measured != b.measured) return a.measured;
  return a.price > b.price;
}

void oc_drop_cheaper_alternatives(oc_estimate *estimate) {
  const oc_plan *plan = estimate->plan;
  alternative *by_owner = NULL;
  for (size_t i = 0; i < plan->frames.count; i++) {
    const oc_frame *frame = plan->frames.items[i];
    if (!frame->alternative) continue;
    if (!by_owner) by_owner = OC_NEW(estimate->arena, alternative, plan->steps.count);
    alternative *kept = &by_owner[frame->owner];
    alternative next = {frame, frame_price(estimate, frame), oc_has_measured_line(estimate, frame)};
    if (kept->frame && !outranks(next, *kept)) {
      drop(estimate, frame);
      continue;
    }
    if (kept->frame) drop(estimate, kept->frame);
    *kept = next;
  }
}
