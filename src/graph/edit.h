/* Edits of one node of a finished program. Each is made on a copy that has a main graph of its own,
 * and shares the other graphs and all that nodes point to. */
#ifndef OC_EDIT_H
#define OC_EDIT_H

#include "graph/named_nodes.h"

typedef struct oc_edit {
  oc_program *program; /* the copy */
  /* Holds and interns what the edited nodes point to. It has no graphs, and serves many edits. */
  oc_program *parts;
  oc_arena *scratch;
} oc_edit;

/* All but the names of its inputs lives in the edit's `parts`. */
typedef struct oc_new_node {
  oc_named_op op;
  const char *const *inputs; /* "" for an absent one */
  size_t input_count;
  const oc_attr *attrs;
  const char *scope, *device; /* or NULL */
  bool takes_over;            /* later readers of its first input are to read its first output */
} oc_new_node;

/* Empty parts for the edits of a program, which outlives them. They are freed with `owner`. */
oc_program *oc_new_parts(oc_arena *owner, const oc_program *original);

/* The copy is freed with `owner`, and is of no use if one of the calls below fails. */
oc_edit oc_begin_edit(oc_arena *owner, const oc_program *program, oc_program *parts,
                      oc_arena *scratch);

void oc_replace_node(const oc_edit *edit, const char *name, const oc_new_node *given);
/* `after` is NULL for the end of the graph. */
void oc_insert_node(const oc_edit *edit, const char *after, const oc_new_node *given);
void oc_remove_node(const oc_edit *edit, const char *name);
void oc_add_weight(const oc_edit *edit, const char *name, oc_declared declared);

/* Orders the graph, and fails on a cycle. */
void oc_end_edit(const oc_edit *edit);

#endif
