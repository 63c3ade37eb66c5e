/* What the edits have in common: finding names, linking a new node, and checking its types. Each
 * fails on a host's mistake, and none changes the program. */
#ifndef OC_EDIT_CHECKS_H
#define OC_EDIT_CHECKS_H

#include "graph/named_nodes.h"

typedef struct oc_edit {
  const oc_program *program;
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

void oc_check_editable(const oc_program *program);

/* A node of the main graph. An op wins against a weight or an input of the same name. */
uint32_t oc_find_node(const oc_edit *edit, const char *name);
/* The same, but it fails on an input of the model, which a host binds by name. */
uint32_t oc_find_node_to_take_out(const oc_edit *edit, const char *name);

/* Each fails if a name is in use, unless by the node `replaced`, which may be OC_NONE. */
void oc_check_tensor_name(const oc_edit *edit, const char *name, uint32_t replaced);
void oc_check_new_names(const oc_edit *edit, const oc_named_op *op, uint32_t replaced);

/* A node with the given type, attributes and names. */
oc_node oc_start_node(const oc_edit *edit, const oc_new_node *given);

/* Gives the node its data inputs, and room for its control inputs. `old` is NULL, or the node that
 * it replaces. */
void oc_link_inputs(const oc_edit *edit, oc_node *node, const oc_new_node *given,
                    const oc_node *old);

/* An edge of the graph, with the node or the model's output that it belongs to. */
typedef struct oc_reader {
  oc_edge *edge;
  const char *name;
  bool names_port; /* its port counts within a named output, so only inference can tell which */
} oc_reader;
typedef OC_LIST(oc_reader) oc_reader_list;

/* All that reads or waits for the node `maker`: the nodes from `first` on, and the outputs. */
oc_reader_list oc_readers_of(const oc_edit *edit, uint32_t maker, uint32_t first);

/* What the file says of one output of a node; it has no tensor if that is nothing. */
oc_declared oc_declared_output(const oc_node *node, uint32_t port);
bool oc_same_declaration(oc_declared a, oc_declared b);

/* A copy of the types that the host gives, with room for all the node's outputs. */
oc_declared *oc_given_types(const oc_edit *edit, const oc_node *node, const oc_named_op *op);

/* Whether what is declared of later tensors, which was written for `before`, may be stale once they
 * follow from `after`. That is a failure where the file's types are final. */
bool oc_contradicts(const oc_edit *edit, const char *node, oc_declared before, oc_declared after);

/* An output that declares no type keeps that of the tensor which it stands for. Returns as
 * oc_contradicts() does. */
bool oc_take_over_type(const oc_edit *edit, const char *node, oc_declared *own, oc_declared before);

#endif
