/* The time of one run of each step, from its work and its traffic. */
#ifndef OC_TIME_STEPS_H
#define OC_TIME_STEPS_H

#include "estimate/estimate.h"

/* Sets the lines' `timing` and `cost`. `only` is NULL for all the steps. */
void oc_time_steps(oc_estimate *estimate, const oc_group *only);

#endif
