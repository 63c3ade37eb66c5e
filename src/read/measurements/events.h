/* The events of an onnxruntime profile that time nodes. */
#ifndef OC_MEASUREMENTS_EVENTS_H
#define OC_MEASUREMENTS_EVENTS_H

#include "read/measurements/samples.h"

/* What an event says of its node. Equal ones are shared. */
typedef struct oc_event_node {
  const char *name, *op;
  int64_t index;
} oc_event_node;

/* Equal ones are shared. */
typedef struct oc_event_shapes {
  oc_profiled_shapes inputs, outputs;
} oc_event_shapes;

typedef struct oc_event {
  const oc_event_node *node;
  const oc_event_shapes *shapes;
  int64_t thread, start_ns, duration_ns;
  size_t position; /* among the events, in the file */
  bool warm_up;    /* it is of the first run */
} oc_event;

typedef OC_LIST(oc_event) oc_events;

/* In the file's order. What they point to is in the arena `kept`. */
oc_events oc_read_events(const oc_sampling *sampling);

#endif
