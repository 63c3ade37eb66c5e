/* The C modules that only the command needs. main.c preloads them, and stock Lua finds them in
 * opcost.so. */
#ifndef OC_COMMAND_H
#define OC_COMMAND_H

#include <lauxlib.h>

#include "opcost.h"

OPCOST_API int luaopen_opcost_csv(lua_State *L);
OPCOST_API int luaopen_opcost_gzip(lua_State *L);
OPCOST_API int luaopen_opcost_least_squares(lua_State *L);
OPCOST_API int luaopen_opcost_report_file(lua_State *L);
OPCOST_API int luaopen_opcost_system(lua_State *L);

#endif
