/* Lua states of our own, tuned for rules: many small objects that die young. */
#ifndef OC_STATE_H
#define OC_STATE_H

#include <lua.h>

/* With no libraries open. NULL if there is no memory. */
lua_State *oc_state_new(void);
void oc_state_close(lua_State *L);

/* For a long run of short rules: from now on garbage is collected while it is still in the
 * processor's cache. `L` is any thread of such a state. */
void oc_state_collect_sooner(lua_State *L);

#endif
