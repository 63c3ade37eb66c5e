/* Adding costs. The inaccurate mark of any line that runs reaches the totals. */
#ifndef OC_TOTALS_H
#define OC_TOTALS_H

#include "estimate/estimate.h"

void oc_add_totals(oc_estimate *estimate);

#endif
