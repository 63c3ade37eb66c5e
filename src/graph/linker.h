/* Joins nodes by the names of their tensors, for formats in which a subgraph may use a name of the
 * graphs around it. Such a use becomes a capture: an input of the subgraph and an edge of its
 * owner. */
#ifndef OC_LINKER_H
#define OC_LINKER_H

#include "graph/graph.h"

typedef struct oc_linker {
  oc_program *program;
  oc_graph *graph;
  struct oc_linker *outer;
  oc_map names;
  OC_LIST(oc_edge) captured; /* by the subgraphs of the node being linked */
  uint32_t linked_inputs;    /* that node's input_count */
} oc_linker;

/* `scratch` holds the names, and must last until the graph is linked. `outer` may be NULL. */
void oc_linker_init(oc_linker *linker, oc_program *program, oc_graph *graph, oc_linker *outer,
                    oc_arena *scratch);

/* False if the name is taken in this graph. */
bool oc_linker_define(oc_linker *linker, const char *name, oc_edge edge);

/* False if neither this graph nor one around it has the name. The empty name is an absent input. */
bool oc_linker_find(oc_edge *out, oc_linker *linker, const char *name);

/* Linking a node, after every name of its graph is defined: begin, which resolves its inputs or
 * fails; then build its subgraphs, with this linker as their outer one; then end. Any of these may
 * add nodes, so hold the node by its index. */
void oc_linker_begin_node(oc_linker *linker, uint32_t node, const char *const *inputs,
                          size_t count);
void oc_linker_end_node(oc_linker *linker, uint32_t node);

#endif
