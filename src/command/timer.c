#include "command/timer.h"

#include <signal.h>
#include <time.h>

#include "script/watchdog.h"

typedef struct timer {
  oc_watchdog watchdog;
  timer_t id;
} timer;

static void on_tick(int signal, siginfo_t *about, void *context) {
  (void)signal;
  (void)context;
  if (about->si_code != SI_TIMER) return;
  const oc_watchdog *watchdog = about->si_value.sival_ptr;
  oc_watchdog_tick(watchdog);
}

static bool start(timer *own) {
  const struct sigaction action = {.sa_sigaction = on_tick, .sa_flags = SA_SIGINFO | SA_RESTART};
  const struct itimerspec ticks = {.it_value.tv_nsec = OC_TICK_NS,
                                   .it_interval.tv_nsec = OC_TICK_NS};
  struct sigevent event = {
      .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGVTALRM, .sigev_value.sival_ptr = own};
  sigset_t tick_signal;
  sigemptyset(&tick_signal);
  sigaddset(&tick_signal, SIGVTALRM);
  if (sigaction(SIGVTALRM, &action, NULL) != 0) return false;
  if (sigprocmask(SIG_UNBLOCK, &tick_signal, NULL) != 0) return false;
  if (timer_create(CLOCK_PROCESS_CPUTIME_ID, &event, &own->id) != 0) return false;
  return timer_settime(own->id, 0, &ticks, NULL) == 0;
}

static int stop(lua_State *L) {
  timer *own = lua_touserdata(L, 1);
  if (own->watchdog.ticking) timer_delete(own->id);
  own->watchdog.ticking = false;
  return 0;
}

void oc_start_timer(lua_State *L) {
  timer *own = lua_newuserdatauv(L, sizeof *own, 0);
  *own = (timer){0};
  lua_createtable(L, 0, 1);
  lua_pushcfunction(L, stop);
  lua_setfield(L, -2, "__gc");
  lua_setmetatable(L, -2);
  lua_setfield(L, LUA_REGISTRYINDEX, OC_WATCHDOG_KEY);
  own->watchdog.ticking = start(own);
}

void oc_restart_timer(lua_State *L) {
  lua_getfield(L, LUA_REGISTRYINDEX, OC_WATCHDOG_KEY);
  timer *own = lua_touserdata(L, -1);
  lua_pop(L, 1);
  if (own) own->watchdog.ticking = start(own);
}
