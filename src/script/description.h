/* Dtypes and tensors as plain Lua data, in both directions. */
#ifndef OC_DESCRIPTION_H
#define OC_DESCRIPTION_H

#include "script/objects.h"

void oc_define_dtypes(const oc_script *script);
void oc_define_description_fields(oc_script *script);
void oc_push_dtype(const oc_script *script, oc_dtype dtype);
oc_dtype oc_check_dtype(const oc_script *script, int at);

void oc_push_integers(lua_State *L, const int64_t *integers, size_t count);
/* Each pushes nil where nothing is known. */
void oc_push_shape(lua_State *L, const oc_tensor *tensor);
void oc_push_value(lua_State *L, const oc_tensor *tensor);

/* A table of dtype, shape, value and holds. */
void oc_push_description(const oc_script *script, const oc_tensor *tensor);
/* Such a table, or a tensor object less its value. */
const oc_tensor *oc_check_tensor(const oc_script *script, oc_pool *pool, int at);
/* The tensor object that such a value takes its shape from: itself, or its `shape_of`. Or NULL. */
const oc_object *oc_shape_source(const oc_script *script, int at);
/* A list of dims, or nil, as a tensor of no dtype. */
const oc_tensor *oc_check_shape(const oc_script *script, oc_pool *pool, int at);

#endif
