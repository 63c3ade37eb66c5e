/* onnxruntime's profiles. */
#ifndef OC_MEASUREMENTS_PROFILE_H
#define OC_MEASUREMENTS_PROFILE_H

#include "read/measurements/samples.h"

void oc_sample_profile(oc_sampling *sampling);

#endif
