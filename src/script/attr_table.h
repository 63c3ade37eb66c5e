/* Attributes as Lua values. */
#ifndef OC_ATTR_TABLE_H
#define OC_ATTR_TABLE_H

#include "script/script.h"

/* Outside any call, its tensors are descriptions and its graphs are their names. */
void oc_push_attr(const oc_script *script, const oc_attr *attr);

#endif
