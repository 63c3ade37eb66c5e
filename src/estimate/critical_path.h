/* The most expensive chain of dependent steps. */
#ifndef OC_CRITICAL_PATH_H
#define OC_CRITICAL_PATH_H

#include "estimate/estimate.h"

/* Its steps, first to last, in `arena`. */
const uint32_t *oc_critical_path(size_t *length, oc_arena *arena, const oc_estimate *estimate);

#endif
