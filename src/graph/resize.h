/* Giving a draft's tensor other dims, as a rewrite does that splits it among devices. */
#ifndef OC_RESIZE_H
#define OC_RESIZE_H

#include "graph/draft.h"

/* The type whose dims a resize changes: the tensor's own, or that of what a variable holds. */
const oc_tensor *oc_resized_part(const oc_tensor *type);

/* `dims` has one entry for each dim of that type. The op that makes the tensor, and those that read
 * it, keep the outputs that they have from now on: their shape rules are not asked again. */
void oc_draft_resize(oc_draft *draft, uint32_t tensor, const int64_t *dims);

#endif
