/* Costs in TensorFlow's OpPerformanceList and OpCostMapProto. */
#ifndef OC_MEASUREMENTS_TENSORFLOW_H
#define OC_MEASUREMENTS_TENSORFLOW_H

#include "read/measurements/samples.h"

void oc_sample_op_list(oc_sampling *sampling);
void oc_sample_cost_map(oc_sampling *sampling);

#endif
