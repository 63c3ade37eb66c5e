/* Tensors, attributes and device properties as TensorFlow's messages, in an arena. */
#ifndef OC_MESSAGES_H
#define OC_MESSAGES_H

#include "graph/graph.h"
#include "tensorflow.pb-c.h"

/* A message of that descriptor with no field set. */
void *oc_new_message(oc_arena *arena, const ProtobufCMessageDescriptor *descriptor);

OcTf__TensorProperties *oc_tensor_message(oc_arena *arena, const oc_tensor *tensor,
                                          bool with_value);
OcTf__AttrEntry *oc_attr_message(oc_arena *arena, const char *name, const oc_attr *value);
OcTf__DeviceProperties *oc_device_message(oc_arena *arena, const oc_attr *properties);

#endif
