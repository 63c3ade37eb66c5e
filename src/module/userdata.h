/* Engines, models and reports as Lua userdata. */
#ifndef OC_MODULE_USERDATA_H
#define OC_MODULE_USERDATA_H

#include <lauxlib.h>

#include "opcost.h"

#define OC_ENGINE_TYPE "opcost.Engine"
#define OC_MODEL_TYPE "opcost.Model"
#define OC_REPORT_TYPE "opcost.Report"

typedef struct oc_userdata {
  union { /* NULL until it is made, and once it is closed */
    void *handle;
    opcost_engine *engine;
    opcost_model *model;
    opcost_report *report;
  };
  struct oc_userdata *parent; /* that it was made from, and keeps alive; or NULL */
  size_t children;            /* how many were made from it and are not closed yet */
} oc_userdata;

/* Pushes an empty userdata, which frees the handle that is put in it. `parent` is the stack index
 * of the userdata that it is made from, or 0. */
oc_userdata *oc_push_userdata(lua_State *L, const char *type, int parent);

/* The first argument. Each raises if that is closed, or its engine is. */
opcost_engine *oc_check_engine(lua_State *L);
opcost_model *oc_check_model(lua_State *L);
opcost_report *oc_check_report(lua_State *L);

/* The types' __gc and __close. */
int oc_close_engine(lua_State *L);
int oc_close_model(lua_State *L);
int oc_close_report(lua_State *L);

/* Raises the engine's message unless the status is OPCOST_OK. */
void oc_check_status(lua_State *L, const opcost_engine *engine, opcost_status status);

/* Tells the collector of memory behind a userdata, which it cannot see. */
void oc_note_allocation(lua_State *L, size_t bytes);

#endif
