/* Op records: single ops, one JSON object each. */
#ifndef OC_RECORDS_RECORDS_H
#define OC_RECORDS_RECORDS_H

#include "read/common/reading.h"

void oc_read_records(oc_reading *reading);

#endif
