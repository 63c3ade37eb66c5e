/* Measured costs, which beat any rule. */
#ifndef OC_MEASURED_H
#define OC_MEASURED_H

#include "base/map.h"

/* Each entry's `number` is the time in nanoseconds, or the unitless cost. */
typedef struct oc_measurements {
  oc_map by_name; /* a node's name in the report */
  oc_map by_key;  /* an int64_t: a node's op key, else its position */
} oc_measurements;

#endif
