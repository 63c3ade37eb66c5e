/* Calls of shape rules, and what those can ask of the engine in turn. */
#ifndef OC_ASK_SHAPE_H
#define OC_ASK_SHAPE_H

#include "script/context.h"
#include "script/reads.h"
#include "script/shape_query.h"

void oc_ask_shape(oc_shaping *out, oc_reads *reads, const oc_context *context,
                  const oc_shape_query *query);

/* infer, try, digest and enter, for the `native` module. */
int oc_native_infer(lua_State *L);
int oc_native_try(lua_State *L);
int oc_native_digest(lua_State *L);
int oc_native_enter(lua_State *L);

#endif
