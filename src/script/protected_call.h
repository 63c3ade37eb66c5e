/* The one way into Lua: a protected call, under the limits. */
#ifndef OC_PROTECTED_CALL_H
#define OC_PROTECTED_CALL_H

#include "script/script.h"

/* Within body(), Lua may be used and may raise, and oc_fail() raises too. A failure of either kind
 * comes back as a status, with its message in the guard. Every other function in this folder is for
 * use within such a call. */
opcost_status oc_protected_call(oc_script *script, void (*body)(void *), void *argument);

/* The same, from within a protected call. */
opcost_status oc_nested_protected_call(oc_script *script, void (*body)(void *), void *argument);

/* For a protected call that runs no rule, and whose tables may be as large as the model. */
static inline void oc_lift_memory_limit(oc_script *script) { script->memory = INT64_MIN / 2; }

#endif
