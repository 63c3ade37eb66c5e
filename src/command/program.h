/* Starts Lua and hands over to the commands in lua/opcost/cli. */
#ifndef OC_PROGRAM_H
#define OC_PROGRAM_H

#include <lua.h>

/* Opens Lua's libraries, and lets `require` find the command's modules. It may raise. */
int oc_command_prepare(lua_State *L);

/* The exit status of a command line. `prepare` is oc_command_prepare, or calls it. */
int oc_command_run(char **argv, lua_CFunction prepare);

#endif
