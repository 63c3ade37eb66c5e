/* Setting up the Lua side of an engine, and taking it down. */
#ifndef OC_SETUP_H
#define OC_SETUP_H

#include "script/script.h"

/* Lives in `host`, or in a state of its own if that is NULL. `shipped_rules` may be NULL. */
oc_script *oc_script_new(oc_guard *guard, lua_State *host, const char *shipped_rules);
void oc_script_free(oc_script *script);

#endif
