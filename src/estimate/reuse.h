/* An estimate from an earlier one, where the works that differ move and hold the same bytes, as a
 * Tanh in the place of a Relu does. Buffers, cache hits, lifetimes and parameters then stay, and
 * only times are worked out again. */
#ifndef OC_REUSE_H
#define OC_REUSE_H

#include "estimate/estimate.h"
#include "estimate/measured.h"

/* Whether the estimate's memory depends on nothing but its plan, its works and the settings. */
bool oc_may_reuse(const oc_estimate *estimate, const oc_measurements *measurements);

/* Does what oc_estimate_run() does, or else returns false and changes nothing. Both estimates pass
 * oc_may_reuse(), their settings are the same, and their plans have the same original. */
bool oc_estimate_from(oc_estimate *estimate, const oc_estimate *earlier);

#endif
