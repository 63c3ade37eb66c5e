#include "passes/infer/instance.h"

#include <string.h>

uint32_t oc_named_port(const oc_instance *instance, oc_edge edge, const char *name) {
  const oc_shaping *shaping = instance->nodes[edge.node].shaping;
  if (!shaping) return edge.port;
  for (uint32_t i = 0; i < shaping->name_count; i++)
    if (strcmp(shaping->names[i], name) == 0) return i + edge.port;
  return edge.port;
}
