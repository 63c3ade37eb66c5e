/* The stages of an estimate, in their order. */
#ifndef OC_RUN_H
#define OC_RUN_H

#include "estimate/estimate.h"
#include "estimate/measured.h"

/* Given each line's work and fusion, works out all the rest. */
void oc_estimate_run(oc_estimate *estimate, const oc_measurements *measurements);

#endif
