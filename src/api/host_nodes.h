/* The nodes of the C API, for the builder and for edits. What is kept is copied to the program. */
#ifndef OC_HOST_NODES_H
#define OC_HOST_NODES_H

#include "graph/named_nodes.h"

/* NULL gives "". */
const char *oc_name_from_host(oc_program *program, const char *name);

/* The type of an input or a weight, which needs a name and a dtype. */
oc_declared oc_source_from_host(oc_program *program, const opcost_tensor *given);

/* Checks the op, and takes all of it but its inputs and attributes. */
oc_named_op oc_op_from_host(oc_program *program, const opcost_op *op);
/* The names of a checked op's inputs, which stay the host's. */
const char *const *oc_input_names(oc_arena *scratch, const opcost_op *op);

/* Fails unless a struct that starts with `size` has all the fields of its first release. */
void oc_check_size(oc_guard *guard, const size_t *size, size_t least, const char *type);
#define OC_SIZE_UP_TO(type, field) (offsetof(type, field) + sizeof(((type *)0)->field))

#endif
