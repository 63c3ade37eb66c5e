/* Where the unknown sizes of a model start, for the report to name. */
#ifndef OC_UNKNOWNS_H
#define OC_UNKNOWNS_H

#include "passes/infer/instance.h"

typedef OC_LIST(opcost_unknown_size) oc_unknown_sizes;

/* Adds those of `main` and of the bodies that it enters. A node is listed once, however often its
 * graph is entered. The list and its names live in `arena`. */
void oc_list_unknown_sizes(oc_unknown_sizes *out, oc_arena *arena, const oc_instance *main);

#endif
