/* Attributes as Lua values. */
#ifndef OC_ATTR_TABLE_H
#define OC_ATTR_TABLE_H

#include "script/script.h"

/* Outside any call, its tensors are descriptions and its graphs are their names. */
void oc_push_attr(const oc_script *script, const oc_attr *attr);

/* The table of an op's attributes, within a call of a rule. Its long lists are not copied. */
void oc_push_op_attrs(const oc_script *script, const oc_attr *attrs);

#endif
