#include "command/parallel.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORKERS = 64, JOB = 2 /* the argument */ };

/* It comes before each result in a worker's file. */
typedef struct header {
  size_t size;
  bool failed;
} header;

int oc_core_count(void) {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

/* Pushes the job's result, or its error. */
static bool run_job(lua_State *L, lua_Integer index) {
  lua_pushvalue(L, JOB);
  lua_pushinteger(L, index);
  if (lua_pcall(L, 1, 1, 0) != LUA_OK) return false;
  if (lua_isstring(L, -1)) return true;
  lua_pop(L, 1);
  lua_pushliteral(L, "a parallel job must return a string");
  return false;
}

/* Runs the jobs first, first + step and so on, up to `count` or the first that fails. */
static _Noreturn void run_worker(lua_State *L, FILE *out, lua_Integer first, lua_Integer step,
                                 lua_Integer count) {
  header head = {0, false};
  for (lua_Integer i = first; i <= count && !head.failed; i += step) {
    head.failed = !run_job(L, i);
    const char *text = luaL_tolstring(L, -1, &head.size);
    fwrite(&head, sizeof head, 1, out);
    fwrite(text, 1, head.size, out);
    lua_settop(L, JOB);
  }
  _exit(fflush(out) != 0);
}

/* Pushes a worker's next result, or its error. */
static bool read_result(lua_State *L, FILE *in) {
  header head;
  luaL_Buffer text;
  bool whole = fread(&head, sizeof head, 1, in) == 1;
  if (whole) {
    char *bytes = luaL_buffinitsize(L, &text, head.size);
    whole = fread(bytes, 1, head.size, in) == head.size;
  }
  if (!whole) {
    lua_pushliteral(L, "a worker process stopped early");
    return false;
  }
  luaL_pushresultsize(&text, head.size);
  return !head.failed;
}

/* Pushes the list of results, or the first error. With no workers, it runs the jobs itself. */
static bool collect(lua_State *L, FILE *const *results, lua_Integer workers, lua_Integer count) {
  lua_createtable(L, (int)count, 0);
  for (lua_Integer i = 0; i < count; i++) {
    bool good = workers ? read_result(L, results[i % workers]) : run_job(L, i + 1);
    if (!good) return false;
    lua_rawseti(L, -2, i + 1);
  }
  return true;
}

/* Results go through files in memory, so that no worker ever waits for the reader. */
static FILE *new_results_file(void) {
  int descriptor = memfd_create("opcost-results", MFD_CLOEXEC);
  return descriptor < 0 ? NULL : fdopen(descriptor, "w+");
}

/* As fork(), but the child is killed when its parent ends, however that happens. */
static pid_t fork_worker(void) {
  pid_t parent = getpid();
  pid_t child = fork();
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(1); /* it ended before the request was made */
  return 0;
}

/* Runs the workers to their end, and leaves a file of results for each. Returns 0, or the error
 * number if one could not be started. */
static int run_workers(FILE **results, lua_State *L, lua_Integer workers, lua_Integer count) {
  pid_t children[MOST_WORKERS];
  lua_Integer started = 0;
  fflush(NULL);
  for (; started < workers; started++) {
    results[started] = new_results_file();
    children[started] = results[started] ? fork_worker() : -1;
    if (children[started] < 0) break;
    if (children[started] == 0) run_worker(L, results[started], started + 1, workers, count);
  }
  int error = started < workers ? errno : 0;
  for (lua_Integer i = 0; i < started; i++) {
    waitpid(children[i], NULL, 0);
    rewind(results[i]);
  }
  return error;
}

int oc_parallel(lua_State *L) {
  lua_Integer count = luaL_checkinteger(L, 1);
  luaL_checktype(L, JOB, LUA_TFUNCTION);
  lua_settop(L, JOB);
  lua_Integer workers = oc_core_count();
  if (workers > count) workers = count;
  if (workers > MOST_WORKERS) workers = MOST_WORKERS;
  if (workers < 2) return collect(L, NULL, 0, count) ? 1 : lua_error(L);

  FILE *results[MOST_WORKERS] = {NULL};
  int error = run_workers(results, L, workers, count);
  if (error) lua_pushfstring(L, "cannot start a worker process: %s", strerror(error));
  bool good = !error && collect(L, results, workers, count);
  for (lua_Integer i = 0; i < workers; i++)
    if (results[i]) fclose(results[i]);
  return good ? 1 : lua_error(L);
}
