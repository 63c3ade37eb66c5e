/* What the Python package calls through ctypes. It is private to the package, and may change. */
#ifndef OC_SESSION_H
#define OC_SESSION_H

#include <lua.h>
#include <stdatomic.h>

#include "opcost.h"

typedef struct opcost_python_text {
  const char *bytes;
  size_t size;
} opcost_python_text;

/* A session is a Lua state in which commands run. NULL if there is no memory. */
OPCOST_API lua_State *opcost_python_open(void);
OPCOST_API void opcost_python_close(lua_State *session);

/* Calls the method of lua/opcost/cli/session.lua that words[0] names, with the other words. Returns
 * the command's exit status. `out` gets the result or the error, which lasts until the next call.
 * Another thread may set `cancelled`, and the call then fails once the engine returns. */
OPCOST_API int opcost_python_call(opcost_python_text *out, lua_State *session,
                                  const opcost_python_text *words, int count,
                                  atomic_bool *cancelled);

/* The `opcost` command. It takes over the process's output and signals. */
OPCOST_API int opcost_python_main(char **argv);

#endif
