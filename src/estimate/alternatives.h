/* Of the branches of an If whose condition is unknown, only one counts: one that was measured, and
 * so was taken, or else the most expensive. */
#ifndef OC_ALTERNATIVES_H
#define OC_ALTERNATIVES_H

#include "estimate/estimate.h"

/* The lines of the other branches are marked as dropped, and run 0 times. */
void oc_drop_cheaper_alternatives(oc_estimate *estimate);

#endif
