/* Measured costs take the place of estimated ones. */
#ifndef OC_APPLY_MEASURED_H
#define OC_APPLY_MEASURED_H

#include "estimate/estimate.h"
#include "estimate/measured.h"

void oc_apply_measurements(oc_estimate *estimate, const oc_measurements *measurements);

#endif
