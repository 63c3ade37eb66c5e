/* opcost for a host that has a Lua 5.4 state: an engine that lives in that state, and takes and
 * gives Lua values. Everything else is in opcost.h. The module `opcost` is built on these two.
 *
 * `L` is any thread of the engine's state, with LUA_MINSTACK free slots. `index` is a stack index
 * of it. A call that returns a status raises no Lua error, and pushes nothing when it fails.
 */
#ifndef OPCOST_LUA_H
#define OPCOST_LUA_H

#include "opcost.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* The caller frees *out with opcost_engine_free(), before the state is closed. */
OPCOST_API opcost_status opcost_lua_engine_new(opcost_engine **out, struct lua_State *L);

/* The value is a name, a path, a device table, or a table of `name` and `source`. */
OPCOST_API opcost_status opcost_lua_set_device(opcost_engine *engine, struct lua_State *L,
                                               int index);
/* Replaces every layer. The value is a list of names, paths, rule sets, and tables of `name` and
 * `source`. */
OPCOST_API opcost_status opcost_lua_set_rules(opcost_engine *engine, struct lua_State *L,
                                              int index);
/* The value is a number, of which an integer stays one; nil unsets the parameter. */
OPCOST_API opcost_status opcost_lua_set_param(opcost_engine *engine, const char *name,
                                              struct lua_State *L, int index);

/* A model from a graph table, as in graphs.md. `name` is for messages and the report. The caller
 * frees *out with opcost_model_free(). */
OPCOST_API opcost_status opcost_lua_model_new(opcost_model **out, opcost_engine *engine,
                                              const char *name, struct lua_State *L, int index);

/* The value at `source` is a name, a path, a function, a rewrite's table, or a table of `name` and
 * `source`. That at `params` is a table by name, or nil. */
OPCOST_API opcost_status opcost_lua_add_rewrite(opcost_model *model, struct lua_State *L,
                                                int source, int params);

/* The edits of opcost.h. The value is a node or a weight as in a graph table. */
OPCOST_API opcost_status opcost_lua_replace_node(opcost_model *model, const char *name,
                                                 struct lua_State *L, int index);
OPCOST_API opcost_status opcost_lua_insert_node(opcost_model *model, const char *after,
                                                struct lua_State *L, int index);
OPCOST_API opcost_status opcost_lua_add_weight(opcost_model *model, struct lua_State *L, int index);

/* Each pushes as a table what one of the *_json calls of opcost.h gives as text. */
OPCOST_API opcost_status opcost_lua_push_device(struct lua_State *L, opcost_engine *engine);
OPCOST_API opcost_status opcost_lua_push_info(struct lua_State *L, opcost_model *model);
OPCOST_API opcost_status opcost_lua_push_graph(struct lua_State *L, opcost_model *model);
OPCOST_API opcost_status opcost_lua_push_summary(struct lua_State *L, opcost_report *report);
OPCOST_API opcost_status opcost_lua_push_node(struct lua_State *L, opcost_report *report,
                                              size_t node);
OPCOST_API opcost_status opcost_lua_push_record(struct lua_State *L, opcost_report *report,
                                                size_t node);
OPCOST_API opcost_status opcost_lua_push_explanation(struct lua_State *L, opcost_report *report,
                                                     size_t node);
/* Pushes the node that opcost_estimate_ops() gives for the op whose table is at `index`. That has
 * the fields of a graph table's node, with tensors' tables for its inputs and outputs. */
OPCOST_API opcost_status opcost_lua_push_op_estimate(struct lua_State *L, opcost_engine *engine,
                                                     int index, const opcost_op_options *options);
/* Pushes what opcost_engine_params() gives, as a list of tables in which integers stay integers. */
OPCOST_API opcost_status opcost_lua_push_params(struct lua_State *L, opcost_engine *engine);

/* A lua_CFunction. It returns a table of what needs no engine: `product`, `sum`, `suggest` and
 * `where`, which rule sets are built with, and the `json` library. */
OPCOST_API int opcost_lua_open_utilities(struct lua_State *L);

#ifdef __cplusplus
}
#endif
#endif
