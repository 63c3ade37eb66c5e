/* The native functions with which a rewrite looks at its graph. */
#ifndef OC_REWRITE_READS_H
#define OC_REWRITE_READS_H

#include <lua.h>

/* Adds them to the table at the top of the stack. `run` is the index of their upvalue. */
void oc_add_draft_reads(lua_State *L, int run);

#endif
