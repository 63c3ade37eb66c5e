/* The engine as the Lua module `opcost.core`. lua/opcost/init.lua completes it. */
#ifndef OC_MODULE_H
#define OC_MODULE_H

#include "api/handles.h"
#include "script/fields.h"
#include "script/graph_table.h"

#define OC_ENGINE_TYPE "opcost.Engine"
#define OC_MODEL_TYPE "opcost.Model"
#define OC_REPORT_TYPE "opcost.Report"

OPCOST_API int luaopen_opcost_core(lua_State *L);

/* Pushes an empty handle, which frees whatever is put in it and keeps the value at `owner` alive.
 */
void **oc_push_handle(lua_State *L, const char *type, int owner);

/* Tells the collector of memory behind a handle, which it cannot see. */
void oc_report_growth(lua_State *L, size_t bytes);

/* The first argument. Each raises if its engine is closed. */
opcost_engine *oc_check_engine(lua_State *L);
opcost_model *oc_check_model(lua_State *L);
opcost_report *oc_check_report(lua_State *L);

/* Raises the engine's message unless the status is OPCOST_OK. */
void oc_check_status(lua_State *L, const opcost_engine *engine, opcost_status status);

/* Runs body(script, data) as one call of the engine, with the caller's arguments from `first` on
 * copied to the script's stack. What it leaves on that stack is pushed; returns how many. */
int oc_lua_call(lua_State *L, opcost_engine *engine, int first, void (*body)(oc_script *, void *),
                void *data);

extern const luaL_Reg oc_engine_methods[], oc_model_methods[], oc_report_methods[],
    oc_insight_methods[];

/* runtime(engine, name, ...) calls a function of lua/opcost/runtime/init.lua. */
int oc_lua_runtime(lua_State *L);
int oc_lua_oplist(lua_State *L); /* report:oplist() */
void oc_push_json(lua_State *L);
int oc_lua_encode_json(lua_State *L);

/* JSON's null, as `opcost.json` has it. */
static inline void oc_push_null(lua_State *L) { lua_pushlightuserdata(L, NULL); }

#endif
