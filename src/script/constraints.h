/* A shape rule's results and what it says of its inputs, in the variables that it may use. */
#ifndef OC_CONSTRAINTS_H
#define OC_CONSTRAINTS_H

#include "script/description.h"

/* Raises unless a shape rule is running. */
oc_call *oc_shaping_call(lua_State *L);

/* As oc_check_tensor(), with any negative dim that is no variable of the call as OC_UNKNOWN_DIM. */
const oc_tensor *oc_check_result(oc_call *call, int at);
/* Notes it if that result has the shape of an input whose rank is unknown. */
void oc_note_shape_of(const oc_call *call, uint32_t output, int at);

/* t:refine(shape) */
int oc_tensor_refine(lua_State *L);
/* equate(a, b), for the `native` module. */
int oc_native_equate(lua_State *L);

#endif
