/* The classes of a model's modules, where its file names them. */
#ifndef OC_GRAPH_MODULES_H
#define OC_GRAPH_MODULES_H

#include "graph/graph.h"

/* Records that the module at `scope` is of this class; the outermost module's scope is "". Of a
 * name such as torch.nn.Linear the last part is kept. A module keeps the first class it is given.
 */
void oc_program_add_module(oc_program *program, const char *scope, size_t scope_length,
                           const char *class_name, size_t class_length);

bool oc_program_has_module(const oc_program *program, const char *scope, size_t scope_length);

#endif
