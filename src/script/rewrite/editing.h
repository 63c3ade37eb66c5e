/* One run of a rewrite, as the native functions behind its graph object see it. */
#ifndef OC_EDITING_H
#define OC_EDITING_H

#include "graph/draft.h"
#include "script/context.h"

typedef struct oc_editing {
  const oc_context *context; /* of the plan that the draft was made from */
  oc_draft *draft;
  const uint32_t *results; /* by step: a number that steps with the same work share */
  void (*infer)(void *inferrer, uint32_t node);
  void *inferrer;

  const char *name; /* of the rewrite's file */
  bool changed;
  int64_t *devices;     /* that the model is spread over, which the rewrite may set */
  size_t bytes_charged; /* of the draft's memory, against the script's limit */
} oc_editing;

/* The run that a native function belongs to. Its first upvalue is a userdata that points to the
 * run. Raises once the run is over. */
oc_editing *oc_editing_of(lua_State *L);

/* The arguments are the draft's own numbers. */
uint32_t oc_check_draft_node(lua_State *L, const oc_draft *draft, int at);
uint32_t oc_check_draft_tensor(lua_State *L, const oc_draft *draft, int at);

/* Pushes "FILE:LINE" of the innermost function that is not the runtime's, or else `otherwise`. */
const char *oc_push_rewrite_line(lua_State *L, const char *otherwise);

#endif
