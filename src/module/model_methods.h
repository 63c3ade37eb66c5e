/* The methods of opcost.Model that are written in C. */
#ifndef OC_MODULE_MODEL_METHODS_H
#define OC_MODULE_MODEL_METHODS_H

#include <lauxlib.h>

extern const luaL_Reg oc_model_methods[];

#endif
