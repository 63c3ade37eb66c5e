/* The call of a rule that is in progress. */
#ifndef OC_CALL_H
#define OC_CALL_H

#include "estimate/timing.h"
#include "script/context.h"
#include "script/reads.h"
#include "script/shape_query.h"

typedef enum oc_phase { OC_SHAPING, OC_ANNOTATING, OC_COSTING, OC_FUSING } oc_phase;

enum { OC_ABOVE_ALL_LAYERS = INT32_MAX };

typedef struct oc_call {
  const oc_context *context;
  oc_phase phase;
  uint64_t serial;
  oc_reads *reads;
  uint32_t step;               /* unless shaping */
  const oc_shape_query *query; /* while shaping */
  oc_shaping *shaping;
  OC_LIST(int64_t) variables;     /* of the inputs, sorted; listed when first needed */
  const oc_device *record_device; /* of an op record that has its own; made when first needed */

  /* Of the cost rules that run in it. */
  int layer;          /* the running one's */
  const char *credit; /* where the one is that a report will name, or NULL */
  int credited_layer;
  bool traced; /* each is added to OC_KEPT_TRACE */
} oc_call;

/* Calls do not nest, but for an oc_nested_protected_call() between them. */
void oc_begin_call(oc_call *call, const oc_node *node);
void oc_end_call(const oc_call *call);

/* Raises unless one of the script's rules is running, in that thread. */
static inline void oc_check_running(lua_State *L, const oc_script *script) {
  if (!script->call || L != script->L)
    luaL_error(L, "ops, tensors and ctx can be used only by the running rule that was given them");
}

/* oc_script_of(), with that check. */
static inline oc_script *oc_running_script(lua_State *L) {
  oc_script *script = oc_script_of(L);
  oc_check_running(L, script);
  return script;
}

#endif
