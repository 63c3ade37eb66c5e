/* The Lua side of an engine: its state, its limits, and the values that C keeps in it. */
#ifndef OC_SCRIPT_H
#define OC_SCRIPT_H

#include <lauxlib.h>
#include <lua.h>

#include "graph/graph.h"
#include "script/name_index.h"
#include "script/stopwatch.h"

/* Lua values that the C side keeps, as references in the registry. */
typedef enum oc_kept {
  OC_KEPT_RUNTIME,   /* runtime/init.lua */
  OC_KEPT_EVALUATOR, /* runtime/evaluate.lua, and those of its fields that each op needs */
  OC_KEPT_SHAPE,
  OC_KEPT_COST_RULES,
  OC_KEPT_CTX,
  OC_KEPT_WORK_DEFAULTS,
  OC_KEPT_DEFAULTS,
  OC_KEPT_RECORD_DEFAULTS,
  OC_KEPT_TRACE, /* of the call in progress, if that is traced */
  OC_KEPT_TENSOR_TYPE,
  OC_KEPT_OP_TYPE,
  OC_KEPT_GRAPH_TYPE,
  OC_KEPT_NAMES,  /* those of the name indexes, as keys */
  OC_KEPT_DTYPES, /* name to number, and 1 + number to name */
  OC_KEPT_COUNT
} oc_kept;

typedef struct oc_script {
  lua_State *L;     /* the engine's own coroutine, so that hooks leave a host's alone */
  lua_State *owned; /* the state, unless it is a host's */
  oc_guard *guard;
  oc_arena scratch; /* emptied at the end of each protected call */
  const char *shipped_rules;
  struct oc_rule_archive *archive; /* of those rules, while it is open in `scratch` */
  int kept[OC_KEPT_COUNT];
  int anchor; /* the reference to this struct, which is a userdata */

  /* Of loop_guard.c. */
  int64_t instruction_limit;    /* 0 is none */
  int64_t instructions;         /* counted for this rule */
  int64_t instructions_at_hook; /* as the hook last left them */
  double seconds;               /* of processor time, counted for this rule */
  oc_stopwatch stopwatch;
  int rounds;          /* of the checkpoints, since the last tick */
  double tick_seconds; /* when that was */
  bool has_host_code;  /* a Lua host has given it functions of its own */

  /* Of memory_limit.c, in bytes. */
  int64_t memory_limit;   /* 0 is none */
  int64_t memory;         /* the growth in this protected call */
  int64_t memory_ceiling; /* the limit, or less just after a refusal */
  lua_Alloc allocate;     /* the state's own, while ours counts */
  void *allocator;

  struct oc_settings *settings;  /* as last prepared */
  struct oc_reads *device_reads; /* while the device's figures are being worked out */

  struct oc_call *call; /* the rule in progress */
  uint64_t calls;       /* so far */

  /* For the message of a failure. */
  const oc_node *blamed;
  const char *cost_rule;   /* where the running cost rule is, or NULL */
  const char *asking_rule; /* where the first is that asked for the work of others, or NULL */
  char place[256];         /* the file or device rule that is running, or "" */
  opcost_status raised;    /* with the error in flight, if C raised it */
  bool exhausted;          /* that error is a limit of the sandbox, so no rule may catch it */
  bool located;            /* that error names its rule already */

  oc_name_index tensor_members, op_members, graph_members;
  oc_name_index work_fields, kernel_fields, description_fields;
} oc_script;

/* The script that a C function has as its first upvalue. */
static inline oc_script *oc_script_of(lua_State *L) {
  return lua_touserdata(L, lua_upvalueindex(1));
}

static inline void oc_push_kept(const oc_script *script, oc_kept what) {
  lua_rawgeti(script->L, LUA_REGISTRYINDEX, script->kept[what]);
}
/* Pops the value. */
static inline void oc_keep(const oc_script *script, oc_kept what) {
  lua_rawseti(script->L, LUA_REGISTRYINDEX, script->kept[what]);
}
/* Makes room on the stack. Unlike luaL_checkstack(), it tells a lack of memory as such. */
void oc_reserve_stack(const oc_script *script, int slots);
/* The list of names must last. */
void oc_keep_names(const oc_script *script, oc_name_index *index, const char *const *names,
                   size_t count);
/* Sets them in the table at the top of the stack, each with the script as its upvalue. */
void oc_set_functions(const oc_script *script, const luaL_Reg *functions);
/* Pushes a field of a kept table. */
void oc_push_field(const oc_script *script, oc_kept table, const char *name);
/* Pushes a method of the evaluator, and the evaluator as its first argument. */
void oc_push_method(const oc_script *script, const char *name);

#endif
