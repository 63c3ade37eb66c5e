/* The few steps of a plan that an edit reaches. A pass goes through them in order, and adds the
 * readers of any whose results have changed. */
#ifndef OC_CHANGED_STEPS_H
#define OC_CHANGED_STEPS_H

#include "estimate/plan.h"

/* Each costs a scan of the plan. With many more, whole passes are as fast. */
enum { OC_MOST_CHANGED_STEPS = 64 };

typedef struct oc_changed_steps {
  uint32_t items[OC_MOST_CHANGED_STEPS]; /* ascending */
  uint32_t count;
} oc_changed_steps;

/* False if there is no room. */
bool oc_add_changed_step(oc_changed_steps *changed, uint32_t step);

/* Adds the steps that read an output of this one. False if there is no room, or if one of them
 * passes it to a body or comes earlier in a loop. */
bool oc_add_readers(oc_changed_steps *changed, oc_plan *plan, uint32_t step);

#endif
