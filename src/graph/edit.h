/* Edits of one node of a finished program. Each is made on a copy that has a main graph of its own,
 * and shares the other graphs and all that nodes point to. */
#ifndef OC_EDIT_H
#define OC_EDIT_H

#include "graph/replacement.h"

/* Empty parts for the edits of a program, which outlives them. They are freed with `owner`. */
oc_program *oc_new_parts(oc_arena *owner, const oc_program *original);

/* A copy of the edit's program, with the replacements, of which there may be none. It becomes the
 * edit's program. It is freed with `owner`, and is of no use if one of the calls below fails. */
oc_program *oc_begin_edit(oc_edit *edit, oc_arena *owner, const oc_replacement *replacements);

/* `after` is NULL for the end of the graph. */
void oc_insert_node(oc_program *copy, const oc_edit *edit, const char *after,
                    const oc_new_node *given);
void oc_remove_node(oc_program *copy, const oc_edit *edit, const char *name);
void oc_add_weight(oc_program *copy, const oc_edit *edit, const char *name, oc_declared declared);

/* Orders the graph, and fails on a cycle. */
void oc_end_edit(oc_program *copy, const oc_edit *edit);

#endif
