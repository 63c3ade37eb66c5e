/* The methods of opcost.Engine that are written in C. */
#ifndef OC_MODULE_ENGINE_METHODS_H
#define OC_MODULE_ENGINE_METHODS_H

#include <lauxlib.h>

extern const luaL_Reg oc_engine_methods[];

int oc_lua_new_engine(lua_State *L);

/* find_rules(engine, dialect, domain, type, opset), where dialects count from 1. */
int oc_lua_find_rules(lua_State *L);

/* estimate_op(engine, op, infer, in_graph, weights) -> node */
int oc_lua_estimate_op(lua_State *L);

#endif
