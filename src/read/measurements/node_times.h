/* A CSV file of nodes' names and times. */
#ifndef OC_MEASUREMENTS_NODE_TIMES_H
#define OC_MEASUREMENTS_NODE_TIMES_H

#include "read/measurements/samples.h"

void oc_sample_csv(oc_sampling *sampling);

#endif
