/* OpInfo and OpPerformanceList: single ops, as Grappler describes them. */
#ifndef OC_TENSORFLOW_OP_LIST_H
#define OC_TENSORFLOW_OP_LIST_H

#include "read/common/reading.h"

void oc_read_op_info(oc_reading *reading);
void oc_read_op_list(oc_reading *reading);

#endif
