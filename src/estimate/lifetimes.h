/* When each buffer is live, if steps run in the plan's order, each at the tick of its index. */
#ifndef OC_LIFETIMES_H
#define OC_LIFETIMES_H

#include "estimate/estimate.h"

/* Memory is held from the step that makes it to the last one that reads it or a view of it. The
 * caller holds the model's inputs and outputs to the end, and a container holds what is stored in
 * it. A buffer that is never live has OC_NONE as its first tick. */
void oc_find_lifetimes(const oc_estimate *estimate);

#endif
