/* Lua functions that need no engine, which both the runtime and the Lua module have. */
#ifndef OC_PLAIN_H
#define OC_PLAIN_H

#include <lauxlib.h>

/* product, sum, suggest and where. */
extern const luaL_Reg oc_plain_functions[];

#endif
