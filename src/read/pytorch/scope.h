/* A node's place among the modules, from its nn_module_stack. */
#ifndef OC_PYTORCH_SCOPE_H
#define OC_PYTORCH_SCOPE_H

#include "read/pytorch/reader.h"

/* The interned path of the node's innermost module, or NULL for the outermost. A node with no stack
 * takes its graph's scope. The classes of its modules are added to the program. */
const char *oc_pt2_scope(const oc_pt2_graph *in, const oc_json *node);

#endif
