/* A table of work as an opcost_full_work, and back. For use while a cost rule runs. */
#ifndef OC_API_FULL_WORK_H
#define OC_API_FULL_WORK_H

#include "script/call.h"

/* The table at the top of the script's stack, as the work of a step. Its arrays are in `arena`. */
opcost_full_work oc_view_full_work(oc_arena *arena, const oc_call *call, uint32_t step);

/* Sets in that table each field in which `after` differs from `before`, which is a second view. The
 * other fields stay as they are, so those that follow a default go on doing so. */
void oc_put_changed_work(lua_State *L, const opcost_op *op, const opcost_full_work *before,
                         const opcost_full_work *after);

#endif
