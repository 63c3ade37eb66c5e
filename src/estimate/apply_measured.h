/* Measured costs take the place of estimated ones. */
#ifndef OC_APPLY_MEASURED_H
#define OC_APPLY_MEASURED_H

#include "estimate/estimate.h"
#include "estimate/measured.h"

/* Applies those that find their nodes by name or by key. They may settle which branches count. */
void oc_apply_measurements(oc_estimate *estimate, const oc_measurements *measurements);

/* Applies what depends on the branches that count: costs by position in the report, and the times
 * of calls and loops that stand for their whole bodies. */
void oc_finish_measurements(oc_estimate *estimate, const oc_measurements *measurements);

#endif
