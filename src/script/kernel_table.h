/* Kernels as rules give them, and the core's timing as rules ask for it. */
#ifndef OC_KERNEL_TABLE_H
#define OC_KERNEL_TABLE_H

#include "estimate/work.h"
#include "script/context.h"

void oc_define_kernel_fields(oc_script *script);

/* Fills the work's `others` from the list at a stack index, or empties them if that is 0. */
void oc_read_kernels(oc_work *work, const oc_context *context, int at);

/* time(kernel) and evicted(bytes), for the `native` module. */
int oc_native_time(lua_State *L);
int oc_native_evicted(lua_State *L);

#endif
