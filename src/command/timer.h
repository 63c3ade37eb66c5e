/* The timer that drives the engines' watchdog. Without it they count every instruction. */
#ifndef OC_TIMER_H
#define OC_TIMER_H

#include <lua.h>

/* For the engines that are made in this state from now on. It may raise. */
void oc_start_timer(lua_State *L);

/* After a fork(), whose child has no timer. */
void oc_restart_timer(lua_State *L);

#endif
