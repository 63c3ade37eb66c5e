/* An estimate as TensorFlow's OpPerformanceList. */
#ifndef OC_OPLIST_H
#define OC_OPLIST_H

#include "estimate/estimate.h"

/* One step as a list of one entry, in `arena`; such lists join into one by concatenation.
 * `defaults` is NULL, or a table of the attributes that hold unless the node has its own. */
const char *oc_write_oplist(size_t *size, oc_arena *arena, const oc_estimate *estimate, size_t step,
                            const oc_attr *defaults);

#endif
