/* The Lua side of an engine: its state, its limits, and the one protected door into it. */
#ifndef OC_SCRIPT_H
#define OC_SCRIPT_H

#include <lauxlib.h>
#include <lua.h>

#include "graph/graph.h"

/* Lua values that the C side keeps, as references in the registry. */
typedef enum oc_kept {
  OC_KEPT_RUNTIME,   /* runtime/init.lua */
  OC_KEPT_EVALUATOR, /* runtime/evaluate.lua, and those of its fields that each op needs */
  OC_KEPT_SHAPE,
  OC_KEPT_COST,
  OC_KEPT_DEFAULTS,
  OC_KEPT_RECORD_DEFAULTS,
  OC_KEPT_TENSOR_TYPE,
  OC_KEPT_OP_TYPE,
  OC_KEPT_GRAPH_TYPE,
  OC_KEPT_WORK_FIELDS,
  OC_KEPT_DTYPES, /* name to number, and 1 + number to name */
  OC_KEPT_COUNT
} oc_kept;

typedef struct oc_script {
  lua_State *L;     /* the engine's own coroutine, so that hooks leave a host's alone */
  lua_State *owned; /* the state, unless it is a host's */
  oc_guard *guard;
  oc_arena scratch; /* emptied on the way out of the door */
  const char *shipped_rules;
  int kept[OC_KEPT_COUNT], anchor;

  int64_t instruction_limit, memory_limit; /* 0 is none */
  int64_t instructions, memory;            /* used by the current rule, and in the current visit */
  lua_Alloc allocate;                      /* the state's own, while ours counts */
  void *allocator;

  struct oc_settings *settings;  /* as last prepared */
  struct oc_reads *device_reads; /* while the device's figures are being worked out */

  struct oc_call *call;  /* the rule in progress */
  uint64_t calls;        /* so far */
  const oc_node *blamed; /* for the message, should this fail */
  opcost_status raised;  /* with the error in flight, if C raised it */
  bool exhausted;        /* that error is a limit of the sandbox, so no rule may catch it */
  char place[256];       /* the file or device rule that is running, or "" */
  bool located;          /* that error names its rule already */
} oc_script;

/* Lives in `host`, or in a state of its own if that is NULL. `shipped_rules` may be NULL. */
oc_script *oc_script_new(oc_guard *guard, lua_State *host, const char *shipped_rules);
void oc_script_free(oc_script *script);

/* The door. Within body(), Lua may be used and may raise, and oc_fail() raises too. A failure of
 * either kind comes back as a status, with its message in the guard. */
opcost_status oc_protected_call(oc_script *script, void (*body)(void *), void *argument);
/* The same, for use within a visit. */
opcost_status oc_nested_protected_call(oc_script *script, void (*body)(void *), void *argument);

/* For a visit that runs no rule, and whose tables may be as large as the model. */
static inline void oc_lift_memory_limit(oc_script *script) { script->memory = INT64_MIN / 2; }

static inline void oc_push_kept(const oc_script *script, oc_kept what) {
  lua_rawgeti(script->L, LUA_REGISTRYINDEX, script->kept[what]);
}
/* Pops the value. */
static inline void oc_keep(const oc_script *script, oc_kept what) {
  lua_rawseti(script->L, LUA_REGISTRYINDEX, script->kept[what]);
}
/* Pushes a field of a kept table. */
void oc_push_field(const oc_script *script, oc_kept table, const char *name);
/* Pushes a method of the evaluator, and the evaluator as its first argument. */
void oc_push_method(const oc_script *script, const char *name);

/* Pushes the `native` module of the runtime. */
void oc_push_native(oc_script *script);

/* product, sum, suggest and where. */
extern const luaL_Reg oc_plain_functions[];

/* Lua modules that are compiled into a binary; the list ends in a NULL name. */
typedef struct oc_embedded {
  const char *name;
  const unsigned char *chunk;
  size_t size;
} oc_embedded;
extern const oc_embedded oc_runtime_files[];

/* Pushes the module's chunk, or returns false if the list has no such module. */
bool oc_load_embedded(lua_State *L, const oc_embedded *files, const char *name);

#endif
