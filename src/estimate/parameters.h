/* How many parameters a model has, and which step each belongs to. */
#ifndef OC_PARAMETERS_H
#define OC_PARAMETERS_H

#include "estimate/estimate.h"

/* Sets `params` and `param_bytes` of the lines and the totals, and the totals' `persistent_bytes`.
 * A weight belongs to the first step that reads it. An op that holds one, as a constant or a
 * variable does, keeps it. */
void oc_count_parameters(oc_estimate *estimate);

#endif
