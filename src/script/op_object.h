/* The op that a rule sees. */
#ifndef OC_OP_OBJECT_H
#define OC_OP_OBJECT_H

#include "script/script.h"

void oc_define_op_type(oc_script *script);

/* `step` is OC_NONE for a shape rule. */
void oc_push_op(const oc_script *script, const oc_node *node, uint32_t step);

#endif
