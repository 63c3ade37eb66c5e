/* Counting a rule's instructions slows it by a quarter. A host that owns its process, as the
 * command does, can put a timer in place of most of that: counting then starts only at a tick, and
 * stops when the next rule begins. A library cannot, since a timer needs a signal. */
#ifndef OC_WATCHDOG_H
#define OC_WATCHDOG_H

#include <lua.h>
#include <stdbool.h>

/* In the registry of the host's Lua state, a userdata that starts with an oc_watchdog. */
#define OC_WATCHDOG_KEY "opcost.watchdog"

enum { OC_TICK_NS = 10 * 1000 * 1000 }; /* of processor time */

enum { OC_HOOK_PERIOD = 250 }; /* instructions between calls of the hook that counts them */

typedef struct oc_watchdog {
  bool ticking;
  volatile lua_Hook hook;
  lua_State *volatile running; /* an engine's coroutine, while it is in a protected call */
} oc_watchdog;

/* For the timer's signal handler, from which Lua allows a hook to be set. */
static inline void oc_watchdog_tick(const oc_watchdog *watchdog) {
  lua_State *L = watchdog->running;
  if (!L) return;
  bool is_counting = lua_gethook(L) && lua_gethookmask(L);
  if (!is_counting) lua_sethook(L, watchdog->hook, LUA_MASKCOUNT, OC_HOOK_PERIOD);
}

#endif
