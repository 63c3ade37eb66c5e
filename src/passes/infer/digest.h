/* A number that tells whether two instances of a graph do the same work. */
#ifndef OC_DIGEST_H
#define OC_DIGEST_H

#include "passes/infer/instance.h"

/* A hash of the shapes of the needed nodes, and of the bodies that they enter and how often. Values
 * and what handles hold are left out. `demand` is from oc_demand(). */
uint64_t oc_digest(const oc_instance *instance, const uint32_t *demand);

#endif
