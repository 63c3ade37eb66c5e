/* The methods of opcost.Report that are written in C. */
#ifndef OC_MODULE_REPORT_METHODS_H
#define OC_MODULE_REPORT_METHODS_H

#include <lauxlib.h>

extern const luaL_Reg oc_report_methods[];

#endif
