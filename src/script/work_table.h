/* A rule's table of work, checked and with its defaults filled in. */
#ifndef OC_WORK_TABLE_H
#define OC_WORK_TABLE_H

#include "estimate/work.h"
#include "script/call.h"

void oc_define_work_fields(oc_script *script);

/* Fills `work` from the table at the top of the stack. */
void oc_read_work(oc_work *work, const oc_call *call);

#endif
