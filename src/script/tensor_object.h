/* The tensor that a rule sees. Measuring an unknown dim is noted here, so that no rule can forget.
 */
#ifndef OC_TENSOR_OBJECT_H
#define OC_TENSOR_OBJECT_H

#include "script/script.h"

void oc_define_tensor_type(oc_script *script);

#endif
