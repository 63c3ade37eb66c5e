/* The limit on how much Lua's memory may grow in one protected call. */
#ifndef OC_MEMORY_LIMIT_H
#define OC_MEMORY_LIMIT_H

#include "script/script.h"

/* Between these two, the state's allocator counts for the script. */
void oc_begin_memory_limit(oc_script *script);
void oc_end_memory_limit(const oc_script *script);

/* The script that the state's allocator counts for, or NULL. */
oc_script *oc_limited_script(lua_State *L);

#endif
