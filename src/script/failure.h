/* The message of a protected call that has failed: its cause, and the node and the rule at fault.
 */
#ifndef OC_FAILURE_H
#define OC_FAILURE_H

#include "script/script.h"

/* Sets the guard's status and message. `result` is lua_pcall()'s, whose error is on the stack. */
void oc_describe_failure(oc_script *script, int result);

#endif
