/* The Lua module `opcost.core`, which lua/opcost/init.lua completes. It uses nothing of the engine
 * but opcost.h and opcost_lua.h. */
#ifndef OC_MODULE_H
#define OC_MODULE_H

#include <lua.h>

#include "opcost.h"

OPCOST_API int luaopen_opcost_core(lua_State *L);

#endif
