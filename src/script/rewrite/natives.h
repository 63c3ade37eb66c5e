/* The native functions behind a rewrite's graph. Each function here adds those of one file to the
 * table at the top of the stack. `run` is the index of their upvalue: see oc_editing_of(). */
#ifndef OC_REWRITE_NATIVES_H
#define OC_REWRITE_NATIVES_H

#include <lua.h>

void oc_open_draft_reads(lua_State *L, int run);     /* reads.c */
void oc_open_draft_additions(lua_State *L, int run); /* add.c */
void oc_open_draft_edges(lua_State *L, int run);     /* edges.c */
void oc_open_draft_setters(lua_State *L, int run);   /* setters.c */

#endif
