/* The failures for a name that a model does not have. Each suggests the nearest that it has. */
#ifndef OC_UNKNOWN_NAMES_H
#define OC_UNKNOWN_NAMES_H

#include "graph/graph.h"

/* `dims` has the model's, by name. */
_Noreturn void oc_refuse_dim(const oc_map *dims, const char *name);
_Noreturn void oc_refuse_input(const oc_program *program, const char *name);
_Noreturn void oc_refuse_input_or_tensor(const oc_program *program, const char *name);
_Noreturn void oc_refuse_fetch(const oc_program *program, const char *name);

#endif
