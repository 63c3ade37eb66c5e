/* Runs the library's readers, which fail through a guard, from within a Lua function. */
#ifndef OC_COMMAND_SCRATCH_H
#define OC_COMMAND_SCRATCH_H

#include <lauxlib.h>

#include "base/arena.h"
#include "read/common/bytes.h"

/* Pushes an arena with a guard of its own. It is freed when the calling function ends. */
oc_arena *oc_push_scratch(lua_State *L);

/* Runs step(argument), and raises its failure as a Lua error. */
void oc_run_guarded(lua_State *L, const oc_arena *scratch, void (*step)(void *), void *argument);

/* A string argument. */
oc_bytes_view oc_check_bytes(lua_State *L, int at);

#endif
